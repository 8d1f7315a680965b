"""A rule set as data. Each class is one kind of entry in a pack's TOML file."""

from gridwarden.rules.schema.pack.actions import (
    Action,
    Check,
    Input,
    Moment,
    Need,
    Parameter,
    Procedure,
    RandomTable,
    Row,
    Takes,
    Trigger,
)
from gridwarden.rules.schema.pack.entries import (
    EVERY_ACTION,
    EVERY_ROLL,
    HEALTH,
    HEALTH_MAX,
    HEALTH_TEMP,
    MOVE,
    Budget,
    ConditionRule,
    Edge,
    Item,
    Modifier,
    Named,
    Pools,
    RollRule,
    Setting,
    StatKind,
    StatRule,
    Until,
)
from gridwarden.rules.schema.pack.hazards import (
    Contact,
    Hazard,
    Length,
    Offset,
    Once,
    OnSave,
    Reset,
    Spot,
    Spots,
)
from gridwarden.rules.schema.pack.whole import (
    FORMAT,
    NAMED_SECTIONS,
    SWITCHABLE,
    Initiative,
    Pack,
    Victory,
    about,
    label,
)

__all__ = ['EVERY_ACTION', 'EVERY_ROLL', 'FORMAT', 'HEALTH', 'HEALTH_MAX', 'HEALTH_TEMP', 'MOVE', 'NAMED_SECTIONS', 'SWITCHABLE', 'Action', 'Budget', 'Check', 'ConditionRule', 'Contact', 'Edge', 'Hazard', 'Initiative', 'Input', 'Item', 'Length', 'Modifier', 'Moment', 'Named', 'Need', 'Offset', 'OnSave', 'Once', 'Pack', 'Parameter', 'Pools', 'Procedure', 'RandomTable', 'Reset', 'RollRule', 'Row', 'Setting', 'Spot', 'Spots', 'StatKind', 'StatRule', 'Takes', 'Trigger', 'Until', 'Victory', 'about', 'label']
