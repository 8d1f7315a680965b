"""The keys of a MapTool table on the macro route."""

from attrs import frozen


@frozen(kw_only=True)
class Settings:
    health_bar: str = "Health"
    timer: bool = False
