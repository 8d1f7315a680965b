from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor

class String(_message.Message):
    __slots__ = ("value",)
    VALUE_FIELD_NUMBER: _ClassVar[int]
    value: str
    def __init__(self, value: _Optional[str] = ...) -> None: ...

class Number(_message.Message):
    __slots__ = ("value",)
    VALUE_FIELD_NUMBER: _ClassVar[int]
    value: int
    def __init__(self, value: _Optional[int] = ...) -> None: ...

class Empty(_message.Message):
    __slots__ = ()
    def __init__(self) -> None: ...

class Pair(_message.Message):
    __slots__ = ("key", "value")
    KEY_FIELD_NUMBER: _ClassVar[int]
    VALUE_FIELD_NUMBER: _ClassVar[int]
    key: str
    value: str
    def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...

class Names(_message.Message):
    __slots__ = ("names",)
    NAMES_FIELD_NUMBER: _ClassVar[int]
    names: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, names: _Optional[_Iterable[str]] = ...) -> None: ...

class NamedBytes(_message.Message):
    __slots__ = ("key", "value")
    KEY_FIELD_NUMBER: _ClassVar[int]
    VALUE_FIELD_NUMBER: _ClassVar[int]
    key: str
    value: bytes
    def __init__(self, key: _Optional[str] = ..., value: _Optional[bytes] = ...) -> None: ...

class Point(_message.Message):
    __slots__ = ("x", "y")
    X_FIELD_NUMBER: _ClassVar[int]
    Y_FIELD_NUMBER: _ClassVar[int]
    x: int
    y: int
    def __init__(self, x: _Optional[int] = ..., y: _Optional[int] = ...) -> None: ...

class Spot(_message.Message):
    __slots__ = ("x", "y")
    X_FIELD_NUMBER: _ClassVar[int]
    Y_FIELD_NUMBER: _ClassVar[int]
    x: float
    y: float
    def __init__(self, x: _Optional[float] = ..., y: _Optional[float] = ...) -> None: ...

class Handshake(_message.Message):
    __slots__ = ("hello", "challenge", "answer", "code", "welcome", "blocked", "approval")
    HELLO_FIELD_NUMBER: _ClassVar[int]
    CHALLENGE_FIELD_NUMBER: _ClassVar[int]
    ANSWER_FIELD_NUMBER: _ClassVar[int]
    CODE_FIELD_NUMBER: _ClassVar[int]
    WELCOME_FIELD_NUMBER: _ClassVar[int]
    BLOCKED_FIELD_NUMBER: _ClassVar[int]
    APPROVAL_FIELD_NUMBER: _ClassVar[int]
    hello: Hello
    challenge: Challenge
    answer: Answer
    code: int
    welcome: Welcome
    blocked: String
    approval: Empty
    def __init__(self, hello: _Optional[_Union[Hello, _Mapping]] = ..., challenge: _Optional[_Union[Challenge, _Mapping]] = ..., answer: _Optional[_Union[Answer, _Mapping]] = ..., code: _Optional[int] = ..., welcome: _Optional[_Union[Welcome, _Mapping]] = ..., blocked: _Optional[_Union[String, _Mapping]] = ..., approval: _Optional[_Union[Empty, _Mapping]] = ...) -> None: ...

class Hello(_message.Message):
    __slots__ = ("name", "version")
    NAME_FIELD_NUMBER: _ClassVar[int]
    VERSION_FIELD_NUMBER: _ClassVar[int]
    name: str
    version: str
    def __init__(self, name: _Optional[str] = ..., version: _Optional[str] = ...) -> None: ...

class Challenge(_message.Message):
    __slots__ = ("by_key", "salt", "riddles", "iv")
    BY_KEY_FIELD_NUMBER: _ClassVar[int]
    SALT_FIELD_NUMBER: _ClassVar[int]
    RIDDLES_FIELD_NUMBER: _ClassVar[int]
    IV_FIELD_NUMBER: _ClassVar[int]
    by_key: bool
    salt: bytes
    riddles: _containers.RepeatedScalarFieldContainer[bytes]
    iv: bytes
    def __init__(self, by_key: bool = ..., salt: _Optional[bytes] = ..., riddles: _Optional[_Iterable[bytes]] = ..., iv: _Optional[bytes] = ...) -> None: ...

class Answer(_message.Message):
    __slots__ = ("solution", "iv")
    SOLUTION_FIELD_NUMBER: _ClassVar[int]
    IV_FIELD_NUMBER: _ClassVar[int]
    solution: bytes
    iv: bytes
    def __init__(self, solution: _Optional[bytes] = ..., iv: _Optional[bytes] = ...) -> None: ...

class Welcome(_message.Message):
    __slots__ = ("gm", "policy", "libraries")
    GM_FIELD_NUMBER: _ClassVar[int]
    POLICY_FIELD_NUMBER: _ClassVar[int]
    LIBRARIES_FIELD_NUMBER: _ClassVar[int]
    gm: bool
    policy: Policy
    libraries: Libraries
    def __init__(self, gm: bool = ..., policy: _Optional[_Union[Policy, _Mapping]] = ..., libraries: _Optional[_Union[Libraries, _Mapping]] = ...) -> None: ...

class Policy(_message.Message):
    __slots__ = ("strict_ownership", "gm_reveals", "individual_fog", "auto_reveal", "sight_blocks_move")
    STRICT_OWNERSHIP_FIELD_NUMBER: _ClassVar[int]
    GM_REVEALS_FIELD_NUMBER: _ClassVar[int]
    INDIVIDUAL_FOG_FIELD_NUMBER: _ClassVar[int]
    AUTO_REVEAL_FIELD_NUMBER: _ClassVar[int]
    SIGHT_BLOCKS_MOVE_FIELD_NUMBER: _ClassVar[int]
    strict_ownership: bool
    gm_reveals: bool
    individual_fog: bool
    auto_reveal: bool
    sight_blocks_move: bool
    def __init__(self, strict_ownership: bool = ..., gm_reveals: bool = ..., individual_fog: bool = ..., auto_reveal: bool = ..., sight_blocks_move: bool = ...) -> None: ...

class Message(_message.Message):
    __slots__ = ("add_mask", "clear_drawings", "clear_fog", "draw", "edit_token", "exec_function", "exec_link", "expose", "get_asset", "get_zone", "heartbeat", "cover", "chat", "player_connected", "player_disconnected", "put_asset", "put_token", "put_zone", "remove_token", "remove_tokens", "remove_mask", "remove_zone", "rename_zone", "set_board", "set_campaign", "set_exposed", "set_policy", "set_vision", "set_grid", "set_fog", "set_zone_visible", "start_asset", "start_drag", "stop_drag", "undo_draw", "asset_chunk", "set_definitions", "set_own_exposed", "set_initiative", "set_seat", "update_token", "remove_libraries", "remove_all_libraries", "add_libraries", "player_status", "set_walls", "update_wall")
    ADD_MASK_FIELD_NUMBER: _ClassVar[int]
    CLEAR_DRAWINGS_FIELD_NUMBER: _ClassVar[int]
    CLEAR_FOG_FIELD_NUMBER: _ClassVar[int]
    DRAW_FIELD_NUMBER: _ClassVar[int]
    EDIT_TOKEN_FIELD_NUMBER: _ClassVar[int]
    EXEC_FUNCTION_FIELD_NUMBER: _ClassVar[int]
    EXEC_LINK_FIELD_NUMBER: _ClassVar[int]
    EXPOSE_FIELD_NUMBER: _ClassVar[int]
    GET_ASSET_FIELD_NUMBER: _ClassVar[int]
    GET_ZONE_FIELD_NUMBER: _ClassVar[int]
    HEARTBEAT_FIELD_NUMBER: _ClassVar[int]
    COVER_FIELD_NUMBER: _ClassVar[int]
    CHAT_FIELD_NUMBER: _ClassVar[int]
    PLAYER_CONNECTED_FIELD_NUMBER: _ClassVar[int]
    PLAYER_DISCONNECTED_FIELD_NUMBER: _ClassVar[int]
    PUT_ASSET_FIELD_NUMBER: _ClassVar[int]
    PUT_TOKEN_FIELD_NUMBER: _ClassVar[int]
    PUT_ZONE_FIELD_NUMBER: _ClassVar[int]
    REMOVE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    REMOVE_TOKENS_FIELD_NUMBER: _ClassVar[int]
    REMOVE_MASK_FIELD_NUMBER: _ClassVar[int]
    REMOVE_ZONE_FIELD_NUMBER: _ClassVar[int]
    RENAME_ZONE_FIELD_NUMBER: _ClassVar[int]
    SET_BOARD_FIELD_NUMBER: _ClassVar[int]
    SET_CAMPAIGN_FIELD_NUMBER: _ClassVar[int]
    SET_EXPOSED_FIELD_NUMBER: _ClassVar[int]
    SET_POLICY_FIELD_NUMBER: _ClassVar[int]
    SET_VISION_FIELD_NUMBER: _ClassVar[int]
    SET_GRID_FIELD_NUMBER: _ClassVar[int]
    SET_FOG_FIELD_NUMBER: _ClassVar[int]
    SET_ZONE_VISIBLE_FIELD_NUMBER: _ClassVar[int]
    START_ASSET_FIELD_NUMBER: _ClassVar[int]
    START_DRAG_FIELD_NUMBER: _ClassVar[int]
    STOP_DRAG_FIELD_NUMBER: _ClassVar[int]
    UNDO_DRAW_FIELD_NUMBER: _ClassVar[int]
    ASSET_CHUNK_FIELD_NUMBER: _ClassVar[int]
    SET_DEFINITIONS_FIELD_NUMBER: _ClassVar[int]
    SET_OWN_EXPOSED_FIELD_NUMBER: _ClassVar[int]
    SET_INITIATIVE_FIELD_NUMBER: _ClassVar[int]
    SET_SEAT_FIELD_NUMBER: _ClassVar[int]
    UPDATE_TOKEN_FIELD_NUMBER: _ClassVar[int]
    REMOVE_LIBRARIES_FIELD_NUMBER: _ClassVar[int]
    REMOVE_ALL_LIBRARIES_FIELD_NUMBER: _ClassVar[int]
    ADD_LIBRARIES_FIELD_NUMBER: _ClassVar[int]
    PLAYER_STATUS_FIELD_NUMBER: _ClassVar[int]
    SET_WALLS_FIELD_NUMBER: _ClassVar[int]
    UPDATE_WALL_FIELD_NUMBER: _ClassVar[int]
    add_mask: MaskChange
    clear_drawings: ClearDrawings
    clear_fog: ClearFog
    draw: Draw
    edit_token: PutToken
    exec_function: ExecFunction
    exec_link: ExecLink
    expose: ChangeFog
    get_asset: String
    get_zone: OnZone
    heartbeat: String
    cover: ChangeFog
    chat: ChatHolder
    player_connected: PlayerHolder
    player_disconnected: PlayerHolder
    put_asset: AssetHolder
    put_token: PutToken
    put_zone: ZoneHolder
    remove_token: RemoveTokens
    remove_tokens: RemoveTokens
    remove_mask: OnZone
    remove_zone: OnZone
    rename_zone: RenameZone
    set_board: SetBoard
    set_campaign: CampaignHolder
    set_exposed: ChangeFog
    set_policy: PolicyHolder
    set_vision: ZoneSwitch
    set_grid: SetGrid
    set_fog: ZoneSwitch
    set_zone_visible: ZoneSwitch
    start_asset: StartAsset
    start_drag: StartDrag
    stop_drag: StopDrag
    undo_draw: UndoDraw
    asset_chunk: ChunkHolder
    set_definitions: DefinitionsHolder
    set_own_exposed: SetOwnExposed
    set_initiative: InitiativeHolder
    set_seat: SetSeat
    update_token: UpdateToken
    remove_libraries: Names
    remove_all_libraries: Empty
    add_libraries: NewLibraries
    player_status: PlayerStatus
    set_walls: ZoneBytes
    update_wall: ZoneBytes
    def __init__(self, add_mask: _Optional[_Union[MaskChange, _Mapping]] = ..., clear_drawings: _Optional[_Union[ClearDrawings, _Mapping]] = ..., clear_fog: _Optional[_Union[ClearFog, _Mapping]] = ..., draw: _Optional[_Union[Draw, _Mapping]] = ..., edit_token: _Optional[_Union[PutToken, _Mapping]] = ..., exec_function: _Optional[_Union[ExecFunction, _Mapping]] = ..., exec_link: _Optional[_Union[ExecLink, _Mapping]] = ..., expose: _Optional[_Union[ChangeFog, _Mapping]] = ..., get_asset: _Optional[_Union[String, _Mapping]] = ..., get_zone: _Optional[_Union[OnZone, _Mapping]] = ..., heartbeat: _Optional[_Union[String, _Mapping]] = ..., cover: _Optional[_Union[ChangeFog, _Mapping]] = ..., chat: _Optional[_Union[ChatHolder, _Mapping]] = ..., player_connected: _Optional[_Union[PlayerHolder, _Mapping]] = ..., player_disconnected: _Optional[_Union[PlayerHolder, _Mapping]] = ..., put_asset: _Optional[_Union[AssetHolder, _Mapping]] = ..., put_token: _Optional[_Union[PutToken, _Mapping]] = ..., put_zone: _Optional[_Union[ZoneHolder, _Mapping]] = ..., remove_token: _Optional[_Union[RemoveTokens, _Mapping]] = ..., remove_tokens: _Optional[_Union[RemoveTokens, _Mapping]] = ..., remove_mask: _Optional[_Union[OnZone, _Mapping]] = ..., remove_zone: _Optional[_Union[OnZone, _Mapping]] = ..., rename_zone: _Optional[_Union[RenameZone, _Mapping]] = ..., set_board: _Optional[_Union[SetBoard, _Mapping]] = ..., set_campaign: _Optional[_Union[CampaignHolder, _Mapping]] = ..., set_exposed: _Optional[_Union[ChangeFog, _Mapping]] = ..., set_policy: _Optional[_Union[PolicyHolder, _Mapping]] = ..., set_vision: _Optional[_Union[ZoneSwitch, _Mapping]] = ..., set_grid: _Optional[_Union[SetGrid, _Mapping]] = ..., set_fog: _Optional[_Union[ZoneSwitch, _Mapping]] = ..., set_zone_visible: _Optional[_Union[ZoneSwitch, _Mapping]] = ..., start_asset: _Optional[_Union[StartAsset, _Mapping]] = ..., start_drag: _Optional[_Union[StartDrag, _Mapping]] = ..., stop_drag: _Optional[_Union[StopDrag, _Mapping]] = ..., undo_draw: _Optional[_Union[UndoDraw, _Mapping]] = ..., asset_chunk: _Optional[_Union[ChunkHolder, _Mapping]] = ..., set_definitions: _Optional[_Union[DefinitionsHolder, _Mapping]] = ..., set_own_exposed: _Optional[_Union[SetOwnExposed, _Mapping]] = ..., set_initiative: _Optional[_Union[InitiativeHolder, _Mapping]] = ..., set_seat: _Optional[_Union[SetSeat, _Mapping]] = ..., update_token: _Optional[_Union[UpdateToken, _Mapping]] = ..., remove_libraries: _Optional[_Union[Names, _Mapping]] = ..., remove_all_libraries: _Optional[_Union[Empty, _Mapping]] = ..., add_libraries: _Optional[_Union[NewLibraries, _Mapping]] = ..., player_status: _Optional[_Union[PlayerStatus, _Mapping]] = ..., set_walls: _Optional[_Union[ZoneBytes, _Mapping]] = ..., update_wall: _Optional[_Union[ZoneBytes, _Mapping]] = ...) -> None: ...

class OnZone(_message.Message):
    __slots__ = ("zone",)
    ZONE_FIELD_NUMBER: _ClassVar[int]
    zone: str
    def __init__(self, zone: _Optional[str] = ...) -> None: ...

class ZoneSwitch(_message.Message):
    __slots__ = ("zone", "on")
    ZONE_FIELD_NUMBER: _ClassVar[int]
    ON_FIELD_NUMBER: _ClassVar[int]
    zone: str
    on: bool
    def __init__(self, zone: _Optional[str] = ..., on: bool = ...) -> None: ...

class ZoneBytes(_message.Message):
    __slots__ = ("zone", "data")
    ZONE_FIELD_NUMBER: _ClassVar[int]
    DATA_FIELD_NUMBER: _ClassVar[int]
    zone: str
    data: bytes
    def __init__(self, zone: _Optional[str] = ..., data: _Optional[bytes] = ...) -> None: ...

class RenameZone(_message.Message):
    __slots__ = ("zone", "name")
    ZONE_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    zone: str
    name: str
    def __init__(self, zone: _Optional[str] = ..., name: _Optional[str] = ...) -> None: ...

class SetGrid(_message.Message):
    __slots__ = ("zone", "x", "y", "size")
    ZONE_FIELD_NUMBER: _ClassVar[int]
    X_FIELD_NUMBER: _ClassVar[int]
    Y_FIELD_NUMBER: _ClassVar[int]
    SIZE_FIELD_NUMBER: _ClassVar[int]
    zone: str
    x: int
    y: int
    size: int
    def __init__(self, zone: _Optional[str] = ..., x: _Optional[int] = ..., y: _Optional[int] = ..., size: _Optional[int] = ...) -> None: ...

class PolicyHolder(_message.Message):
    __slots__ = ("policy",)
    POLICY_FIELD_NUMBER: _ClassVar[int]
    policy: Policy
    def __init__(self, policy: _Optional[_Union[Policy, _Mapping]] = ...) -> None: ...

class ChatHolder(_message.Message):
    __slots__ = ("line",)
    LINE_FIELD_NUMBER: _ClassVar[int]
    line: Line
    def __init__(self, line: _Optional[_Union[Line, _Mapping]] = ...) -> None: ...

class Line(_message.Message):
    __slots__ = ("channel", "target", "html", "source", "transform")
    CHANNEL_FIELD_NUMBER: _ClassVar[int]
    TARGET_FIELD_NUMBER: _ClassVar[int]
    HTML_FIELD_NUMBER: _ClassVar[int]
    SOURCE_FIELD_NUMBER: _ClassVar[int]
    TRANSFORM_FIELD_NUMBER: _ClassVar[int]
    channel: int
    target: String
    html: str
    source: str
    transform: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, channel: _Optional[int] = ..., target: _Optional[_Union[String, _Mapping]] = ..., html: _Optional[str] = ..., source: _Optional[str] = ..., transform: _Optional[_Iterable[str]] = ...) -> None: ...

class PlayerHolder(_message.Message):
    __slots__ = ("player",)
    PLAYER_FIELD_NUMBER: _ClassVar[int]
    player: Player
    def __init__(self, player: _Optional[_Union[Player, _Mapping]] = ...) -> None: ...

class Player(_message.Message):
    __slots__ = ("name", "role", "zone")
    NAME_FIELD_NUMBER: _ClassVar[int]
    ROLE_FIELD_NUMBER: _ClassVar[int]
    ZONE_FIELD_NUMBER: _ClassVar[int]
    name: str
    role: str
    zone: str
    def __init__(self, name: _Optional[str] = ..., role: _Optional[str] = ..., zone: _Optional[str] = ...) -> None: ...

class PlayerStatus(_message.Message):
    __slots__ = ("name", "zone")
    NAME_FIELD_NUMBER: _ClassVar[int]
    ZONE_FIELD_NUMBER: _ClassVar[int]
    name: str
    zone: str
    def __init__(self, name: _Optional[str] = ..., zone: _Optional[str] = ...) -> None: ...

class CampaignHolder(_message.Message):
    __slots__ = ("campaign",)
    CAMPAIGN_FIELD_NUMBER: _ClassVar[int]
    campaign: Campaign
    def __init__(self, campaign: _Optional[_Union[Campaign, _Mapping]] = ...) -> None: ...

class Campaign(_message.Message):
    __slots__ = ("id", "name", "definitions", "zones")
    ID_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    DEFINITIONS_FIELD_NUMBER: _ClassVar[int]
    ZONES_FIELD_NUMBER: _ClassVar[int]
    id: str
    name: str
    definitions: Definitions
    zones: _containers.RepeatedCompositeFieldContainer[Zone]
    def __init__(self, id: _Optional[str] = ..., name: _Optional[str] = ..., definitions: _Optional[_Union[Definitions, _Mapping]] = ..., zones: _Optional[_Iterable[_Union[Zone, _Mapping]]] = ...) -> None: ...

class DefinitionsHolder(_message.Message):
    __slots__ = ("definitions",)
    DEFINITIONS_FIELD_NUMBER: _ClassVar[int]
    definitions: Definitions
    def __init__(self, definitions: _Optional[_Union[Definitions, _Mapping]] = ...) -> None: ...

class Definitions(_message.Message):
    __slots__ = ("types", "states")
    TYPES_FIELD_NUMBER: _ClassVar[int]
    STATES_FIELD_NUMBER: _ClassVar[int]
    types: _containers.RepeatedCompositeFieldContainer[TokenType]
    states: _containers.RepeatedCompositeFieldContainer[Overlay]
    def __init__(self, types: _Optional[_Iterable[_Union[TokenType, _Mapping]]] = ..., states: _Optional[_Iterable[_Union[Overlay, _Mapping]]] = ...) -> None: ...

class TokenType(_message.Message):
    __slots__ = ("name", "declared")
    NAME_FIELD_NUMBER: _ClassVar[int]
    DECLARED_FIELD_NUMBER: _ClassVar[int]
    name: str
    declared: Declared
    def __init__(self, name: _Optional[str] = ..., declared: _Optional[_Union[Declared, _Mapping]] = ...) -> None: ...

class Declared(_message.Message):
    __slots__ = ("properties",)
    PROPERTIES_FIELD_NUMBER: _ClassVar[int]
    properties: _containers.RepeatedCompositeFieldContainer[Property]
    def __init__(self, properties: _Optional[_Iterable[_Union[Property, _Mapping]]] = ...) -> None: ...

class Property(_message.Message):
    __slots__ = ("name", "default")
    NAME_FIELD_NUMBER: _ClassVar[int]
    DEFAULT_FIELD_NUMBER: _ClassVar[int]
    name: str
    default: String
    def __init__(self, name: _Optional[str] = ..., default: _Optional[_Union[String, _Mapping]] = ...) -> None: ...

class Overlay(_message.Message):
    __slots__ = ("name",)
    NAME_FIELD_NUMBER: _ClassVar[int]
    name: String
    def __init__(self, name: _Optional[_Union[String, _Mapping]] = ...) -> None: ...

class Extras(_message.Message):
    __slots__ = ("bars", "default_type")
    BARS_FIELD_NUMBER: _ClassVar[int]
    DEFAULT_TYPE_FIELD_NUMBER: _ClassVar[int]
    bars: _containers.RepeatedCompositeFieldContainer[Overlay]
    default_type: String
    def __init__(self, bars: _Optional[_Iterable[_Union[Overlay, _Mapping]]] = ..., default_type: _Optional[_Union[String, _Mapping]] = ...) -> None: ...

class Symbol(_message.Message):
    __slots__ = ("badge", "argb", "stroke", "grid", "shape")
    BADGE_FIELD_NUMBER: _ClassVar[int]
    ARGB_FIELD_NUMBER: _ClassVar[int]
    STROKE_FIELD_NUMBER: _ClassVar[int]
    GRID_FIELD_NUMBER: _ClassVar[int]
    SHAPE_FIELD_NUMBER: _ClassVar[int]
    badge: Badge
    argb: int
    stroke: Stroke
    grid: int
    shape: int
    def __init__(self, badge: _Optional[_Union[Badge, _Mapping]] = ..., argb: _Optional[int] = ..., stroke: _Optional[_Union[Stroke, _Mapping]] = ..., grid: _Optional[int] = ..., shape: _Optional[int] = ...) -> None: ...

class Badge(_message.Message):
    __slots__ = ("name", "order", "group", "opacity", "gm", "owner", "others")
    NAME_FIELD_NUMBER: _ClassVar[int]
    ORDER_FIELD_NUMBER: _ClassVar[int]
    GROUP_FIELD_NUMBER: _ClassVar[int]
    OPACITY_FIELD_NUMBER: _ClassVar[int]
    GM_FIELD_NUMBER: _ClassVar[int]
    OWNER_FIELD_NUMBER: _ClassVar[int]
    OTHERS_FIELD_NUMBER: _ClassVar[int]
    name: str
    order: int
    group: String
    opacity: int
    gm: bool
    owner: bool
    others: bool
    def __init__(self, name: _Optional[str] = ..., order: _Optional[int] = ..., group: _Optional[_Union[String, _Mapping]] = ..., opacity: _Optional[int] = ..., gm: bool = ..., owner: bool = ..., others: bool = ...) -> None: ...

class Stroke(_message.Message):
    __slots__ = ("width",)
    WIDTH_FIELD_NUMBER: _ClassVar[int]
    width: float
    def __init__(self, width: _Optional[float] = ...) -> None: ...

class ZoneHolder(_message.Message):
    __slots__ = ("zone",)
    ZONE_FIELD_NUMBER: _ClassVar[int]
    zone: Zone
    def __init__(self, zone: _Optional[_Union[Zone, _Mapping]] = ...) -> None: ...

class Zone(_message.Message):
    __slots__ = ("created", "id", "grid", "board_scale_x", "board_scale_y", "units", "drawings", "walls", "tokens", "own_exposed", "initiative", "exposed", "fog", "sight_mask", "move_mask", "background", "board", "board_corner", "name", "visible", "vision")
    CREATED_FIELD_NUMBER: _ClassVar[int]
    ID_FIELD_NUMBER: _ClassVar[int]
    GRID_FIELD_NUMBER: _ClassVar[int]
    BOARD_SCALE_X_FIELD_NUMBER: _ClassVar[int]
    BOARD_SCALE_Y_FIELD_NUMBER: _ClassVar[int]
    UNITS_FIELD_NUMBER: _ClassVar[int]
    DRAWINGS_FIELD_NUMBER: _ClassVar[int]
    WALLS_FIELD_NUMBER: _ClassVar[int]
    TOKENS_FIELD_NUMBER: _ClassVar[int]
    OWN_EXPOSED_FIELD_NUMBER: _ClassVar[int]
    INITIATIVE_FIELD_NUMBER: _ClassVar[int]
    EXPOSED_FIELD_NUMBER: _ClassVar[int]
    FOG_FIELD_NUMBER: _ClassVar[int]
    SIGHT_MASK_FIELD_NUMBER: _ClassVar[int]
    MOVE_MASK_FIELD_NUMBER: _ClassVar[int]
    BACKGROUND_FIELD_NUMBER: _ClassVar[int]
    BOARD_FIELD_NUMBER: _ClassVar[int]
    BOARD_CORNER_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    VISIBLE_FIELD_NUMBER: _ClassVar[int]
    VISION_FIELD_NUMBER: _ClassVar[int]
    created: int
    id: str
    grid: Grid
    board_scale_x: float
    board_scale_y: float
    units: float
    drawings: _containers.RepeatedScalarFieldContainer[bytes]
    walls: bytes
    tokens: _containers.RepeatedCompositeFieldContainer[Token]
    own_exposed: _containers.RepeatedCompositeFieldContainer[NamedBytes]
    initiative: Initiative
    exposed: bytes
    fog: bool
    sight_mask: bytes
    move_mask: bytes
    background: Paint
    board: String
    board_corner: Point
    name: str
    visible: bool
    vision: bool
    def __init__(self, created: _Optional[int] = ..., id: _Optional[str] = ..., grid: _Optional[_Union[Grid, _Mapping]] = ..., board_scale_x: _Optional[float] = ..., board_scale_y: _Optional[float] = ..., units: _Optional[float] = ..., drawings: _Optional[_Iterable[bytes]] = ..., walls: _Optional[bytes] = ..., tokens: _Optional[_Iterable[_Union[Token, _Mapping]]] = ..., own_exposed: _Optional[_Iterable[_Union[NamedBytes, _Mapping]]] = ..., initiative: _Optional[_Union[Initiative, _Mapping]] = ..., exposed: _Optional[bytes] = ..., fog: bool = ..., sight_mask: _Optional[bytes] = ..., move_mask: _Optional[bytes] = ..., background: _Optional[_Union[Paint, _Mapping]] = ..., board: _Optional[_Union[String, _Mapping]] = ..., board_corner: _Optional[_Union[Point, _Mapping]] = ..., name: _Optional[str] = ..., visible: bool = ..., vision: bool = ...) -> None: ...

class Grid(_message.Message):
    __slots__ = ("x", "y", "size", "square", "gridless", "hex", "isometric")
    X_FIELD_NUMBER: _ClassVar[int]
    Y_FIELD_NUMBER: _ClassVar[int]
    SIZE_FIELD_NUMBER: _ClassVar[int]
    SQUARE_FIELD_NUMBER: _ClassVar[int]
    GRIDLESS_FIELD_NUMBER: _ClassVar[int]
    HEX_FIELD_NUMBER: _ClassVar[int]
    ISOMETRIC_FIELD_NUMBER: _ClassVar[int]
    x: int
    y: int
    size: int
    square: Empty
    gridless: Empty
    hex: Hex
    isometric: Empty
    def __init__(self, x: _Optional[int] = ..., y: _Optional[int] = ..., size: _Optional[int] = ..., square: _Optional[_Union[Empty, _Mapping]] = ..., gridless: _Optional[_Union[Empty, _Mapping]] = ..., hex: _Optional[_Union[Hex, _Mapping]] = ..., isometric: _Optional[_Union[Empty, _Mapping]] = ...) -> None: ...

class Hex(_message.Message):
    __slots__ = ("vertical", "ratio")
    VERTICAL_FIELD_NUMBER: _ClassVar[int]
    RATIO_FIELD_NUMBER: _ClassVar[int]
    vertical: bool
    ratio: float
    def __init__(self, vertical: bool = ..., ratio: _Optional[float] = ...) -> None: ...

class PutToken(_message.Message):
    __slots__ = ("zone", "token")
    ZONE_FIELD_NUMBER: _ClassVar[int]
    TOKEN_FIELD_NUMBER: _ClassVar[int]
    zone: str
    token: Token
    def __init__(self, zone: _Optional[str] = ..., token: _Optional[_Union[Token, _Mapping]] = ...) -> None: ...

class RemoveTokens(_message.Message):
    __slots__ = ("zone", "tokens")
    ZONE_FIELD_NUMBER: _ClassVar[int]
    TOKENS_FIELD_NUMBER: _ClassVar[int]
    zone: str
    tokens: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, zone: _Optional[str] = ..., tokens: _Optional[_Iterable[str]] = ...) -> None: ...

class Token(_message.Message):
    __slots__ = ("id", "fog_id", "images", "image_name", "x", "y", "z", "anchor_x", "anchor_y", "layout_scale", "path", "sized", "width", "height", "scale_x", "scale_y", "sizes", "snapped", "visible", "owner_only", "sight_mask", "name", "owners", "owned_by_all", "shape", "kind", "layer", "property_type", "facing", "flipped_x", "flipped_y", "flipped_iso", "has_sight", "gm_notes", "states", "properties", "macros", "move_mask")
    ID_FIELD_NUMBER: _ClassVar[int]
    FOG_ID_FIELD_NUMBER: _ClassVar[int]
    IMAGES_FIELD_NUMBER: _ClassVar[int]
    IMAGE_NAME_FIELD_NUMBER: _ClassVar[int]
    X_FIELD_NUMBER: _ClassVar[int]
    Y_FIELD_NUMBER: _ClassVar[int]
    Z_FIELD_NUMBER: _ClassVar[int]
    ANCHOR_X_FIELD_NUMBER: _ClassVar[int]
    ANCHOR_Y_FIELD_NUMBER: _ClassVar[int]
    LAYOUT_SCALE_FIELD_NUMBER: _ClassVar[int]
    PATH_FIELD_NUMBER: _ClassVar[int]
    SIZED_FIELD_NUMBER: _ClassVar[int]
    WIDTH_FIELD_NUMBER: _ClassVar[int]
    HEIGHT_FIELD_NUMBER: _ClassVar[int]
    SCALE_X_FIELD_NUMBER: _ClassVar[int]
    SCALE_Y_FIELD_NUMBER: _ClassVar[int]
    SIZES_FIELD_NUMBER: _ClassVar[int]
    SNAPPED_FIELD_NUMBER: _ClassVar[int]
    VISIBLE_FIELD_NUMBER: _ClassVar[int]
    OWNER_ONLY_FIELD_NUMBER: _ClassVar[int]
    SIGHT_MASK_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    OWNERS_FIELD_NUMBER: _ClassVar[int]
    OWNED_BY_ALL_FIELD_NUMBER: _ClassVar[int]
    SHAPE_FIELD_NUMBER: _ClassVar[int]
    KIND_FIELD_NUMBER: _ClassVar[int]
    LAYER_FIELD_NUMBER: _ClassVar[int]
    PROPERTY_TYPE_FIELD_NUMBER: _ClassVar[int]
    FACING_FIELD_NUMBER: _ClassVar[int]
    FLIPPED_X_FIELD_NUMBER: _ClassVar[int]
    FLIPPED_Y_FIELD_NUMBER: _ClassVar[int]
    FLIPPED_ISO_FIELD_NUMBER: _ClassVar[int]
    HAS_SIGHT_FIELD_NUMBER: _ClassVar[int]
    GM_NOTES_FIELD_NUMBER: _ClassVar[int]
    STATES_FIELD_NUMBER: _ClassVar[int]
    PROPERTIES_FIELD_NUMBER: _ClassVar[int]
    MACROS_FIELD_NUMBER: _ClassVar[int]
    MOVE_MASK_FIELD_NUMBER: _ClassVar[int]
    id: str
    fog_id: str
    images: _containers.RepeatedCompositeFieldContainer[Pair]
    image_name: String
    x: int
    y: int
    z: int
    anchor_x: int
    anchor_y: int
    layout_scale: float
    path: Path
    sized: bool
    width: int
    height: int
    scale_x: float
    scale_y: float
    sizes: _containers.RepeatedCompositeFieldContainer[Pair]
    snapped: bool
    visible: bool
    owner_only: bool
    sight_mask: bytes
    name: str
    owners: _containers.RepeatedScalarFieldContainer[str]
    owned_by_all: bool
    shape: str
    kind: str
    layer: str
    property_type: str
    facing: Number
    flipped_x: bool
    flipped_y: bool
    flipped_iso: bool
    has_sight: bool
    gm_notes: String
    states: _containers.RepeatedCompositeFieldContainer[State]
    properties: _containers.RepeatedCompositeFieldContainer[Pair]
    macros: _containers.RepeatedScalarFieldContainer[bytes]
    move_mask: bytes
    def __init__(self, id: _Optional[str] = ..., fog_id: _Optional[str] = ..., images: _Optional[_Iterable[_Union[Pair, _Mapping]]] = ..., image_name: _Optional[_Union[String, _Mapping]] = ..., x: _Optional[int] = ..., y: _Optional[int] = ..., z: _Optional[int] = ..., anchor_x: _Optional[int] = ..., anchor_y: _Optional[int] = ..., layout_scale: _Optional[float] = ..., path: _Optional[_Union[Path, _Mapping]] = ..., sized: bool = ..., width: _Optional[int] = ..., height: _Optional[int] = ..., scale_x: _Optional[float] = ..., scale_y: _Optional[float] = ..., sizes: _Optional[_Iterable[_Union[Pair, _Mapping]]] = ..., snapped: bool = ..., visible: bool = ..., owner_only: bool = ..., sight_mask: _Optional[bytes] = ..., name: _Optional[str] = ..., owners: _Optional[_Iterable[str]] = ..., owned_by_all: bool = ..., shape: _Optional[str] = ..., kind: _Optional[str] = ..., layer: _Optional[str] = ..., property_type: _Optional[str] = ..., facing: _Optional[_Union[Number, _Mapping]] = ..., flipped_x: bool = ..., flipped_y: bool = ..., flipped_iso: bool = ..., has_sight: bool = ..., gm_notes: _Optional[_Union[String, _Mapping]] = ..., states: _Optional[_Iterable[_Union[State, _Mapping]]] = ..., properties: _Optional[_Iterable[_Union[Pair, _Mapping]]] = ..., macros: _Optional[_Iterable[bytes]] = ..., move_mask: _Optional[bytes] = ...) -> None: ...

class Path(_message.Message):
    __slots__ = ("in_pixels", "points")
    IN_PIXELS_FIELD_NUMBER: _ClassVar[int]
    POINTS_FIELD_NUMBER: _ClassVar[int]
    in_pixels: bool
    points: _containers.RepeatedCompositeFieldContainer[Point]
    def __init__(self, in_pixels: bool = ..., points: _Optional[_Iterable[_Union[Point, _Mapping]]] = ...) -> None: ...

class State(_message.Message):
    __slots__ = ("name", "value")
    NAME_FIELD_NUMBER: _ClassVar[int]
    VALUE_FIELD_NUMBER: _ClassVar[int]
    name: str
    value: StateValue
    def __init__(self, name: _Optional[str] = ..., value: _Optional[_Union[StateValue, _Mapping]] = ...) -> None: ...

class StateValue(_message.Message):
    __slots__ = ("flag", "fraction")
    FLAG_FIELD_NUMBER: _ClassVar[int]
    FRACTION_FIELD_NUMBER: _ClassVar[int]
    flag: bool
    fraction: float
    def __init__(self, flag: bool = ..., fraction: _Optional[float] = ...) -> None: ...

class UpdateToken(_message.Message):
    __slots__ = ("zone", "token", "update", "values")
    ZONE_FIELD_NUMBER: _ClassVar[int]
    TOKEN_FIELD_NUMBER: _ClassVar[int]
    UPDATE_FIELD_NUMBER: _ClassVar[int]
    VALUES_FIELD_NUMBER: _ClassVar[int]
    zone: str
    token: str
    update: int
    values: _containers.RepeatedCompositeFieldContainer[Value]
    def __init__(self, zone: _Optional[str] = ..., token: _Optional[str] = ..., update: _Optional[int] = ..., values: _Optional[_Iterable[_Union[Value, _Mapping]]] = ...) -> None: ...

class Value(_message.Message):
    __slots__ = ("whole", "flag", "text", "fraction", "macros", "seventh", "eighth", "ninth", "tenth", "eleventh", "twelfth")
    WHOLE_FIELD_NUMBER: _ClassVar[int]
    FLAG_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    FRACTION_FIELD_NUMBER: _ClassVar[int]
    MACROS_FIELD_NUMBER: _ClassVar[int]
    SEVENTH_FIELD_NUMBER: _ClassVar[int]
    EIGHTH_FIELD_NUMBER: _ClassVar[int]
    NINTH_FIELD_NUMBER: _ClassVar[int]
    TENTH_FIELD_NUMBER: _ClassVar[int]
    ELEVENTH_FIELD_NUMBER: _ClassVar[int]
    TWELFTH_FIELD_NUMBER: _ClassVar[int]
    whole: int
    flag: bool
    text: str
    fraction: float
    macros: Macros
    seventh: bytes
    eighth: bytes
    ninth: bytes
    tenth: bytes
    eleventh: bytes
    twelfth: bytes
    def __init__(self, whole: _Optional[int] = ..., flag: bool = ..., text: _Optional[str] = ..., fraction: _Optional[float] = ..., macros: _Optional[_Union[Macros, _Mapping]] = ..., seventh: _Optional[bytes] = ..., eighth: _Optional[bytes] = ..., ninth: _Optional[bytes] = ..., tenth: _Optional[bytes] = ..., eleventh: _Optional[bytes] = ..., twelfth: _Optional[bytes] = ...) -> None: ...

class Footprint(_message.Message):
    __slots__ = ("id",)
    ID_FIELD_NUMBER: _ClassVar[int]
    id: str
    def __init__(self, id: _Optional[str] = ...) -> None: ...

class LaterFootprint(_message.Message):
    __slots__ = ("id",)
    ID_FIELD_NUMBER: _ClassVar[int]
    id: str
    def __init__(self, id: _Optional[str] = ...) -> None: ...

class StartDrag(_message.Message):
    __slots__ = ("player", "zone", "leader", "tokens")
    PLAYER_FIELD_NUMBER: _ClassVar[int]
    ZONE_FIELD_NUMBER: _ClassVar[int]
    LEADER_FIELD_NUMBER: _ClassVar[int]
    TOKENS_FIELD_NUMBER: _ClassVar[int]
    player: str
    zone: str
    leader: str
    tokens: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, player: _Optional[str] = ..., zone: _Optional[str] = ..., leader: _Optional[str] = ..., tokens: _Optional[_Iterable[str]] = ...) -> None: ...

class StopDrag(_message.Message):
    __slots__ = ("zone", "leader")
    ZONE_FIELD_NUMBER: _ClassVar[int]
    LEADER_FIELD_NUMBER: _ClassVar[int]
    zone: str
    leader: str
    def __init__(self, zone: _Optional[str] = ..., leader: _Optional[str] = ...) -> None: ...

class InitiativeHolder(_message.Message):
    __slots__ = ("initiative",)
    INITIATIVE_FIELD_NUMBER: _ClassVar[int]
    initiative: Initiative
    def __init__(self, initiative: _Optional[_Union[Initiative, _Mapping]] = ...) -> None: ...

class Initiative(_message.Message):
    __slots__ = ("seats", "current", "round", "zone", "hide_npcs")
    SEATS_FIELD_NUMBER: _ClassVar[int]
    CURRENT_FIELD_NUMBER: _ClassVar[int]
    ROUND_FIELD_NUMBER: _ClassVar[int]
    ZONE_FIELD_NUMBER: _ClassVar[int]
    HIDE_NPCS_FIELD_NUMBER: _ClassVar[int]
    seats: _containers.RepeatedCompositeFieldContainer[Seat]
    current: int
    round: int
    zone: str
    hide_npcs: bool
    def __init__(self, seats: _Optional[_Iterable[_Union[Seat, _Mapping]]] = ..., current: _Optional[int] = ..., round: _Optional[int] = ..., zone: _Optional[str] = ..., hide_npcs: bool = ...) -> None: ...

class Seat(_message.Message):
    __slots__ = ("token", "holding", "value")
    TOKEN_FIELD_NUMBER: _ClassVar[int]
    HOLDING_FIELD_NUMBER: _ClassVar[int]
    VALUE_FIELD_NUMBER: _ClassVar[int]
    token: str
    holding: bool
    value: String
    def __init__(self, token: _Optional[str] = ..., holding: bool = ..., value: _Optional[_Union[String, _Mapping]] = ...) -> None: ...

class SetSeat(_message.Message):
    __slots__ = ("zone", "token", "holding", "value", "index")
    ZONE_FIELD_NUMBER: _ClassVar[int]
    TOKEN_FIELD_NUMBER: _ClassVar[int]
    HOLDING_FIELD_NUMBER: _ClassVar[int]
    VALUE_FIELD_NUMBER: _ClassVar[int]
    INDEX_FIELD_NUMBER: _ClassVar[int]
    zone: str
    token: str
    holding: bool
    value: String
    index: int
    def __init__(self, zone: _Optional[str] = ..., token: _Optional[str] = ..., holding: bool = ..., value: _Optional[_Union[String, _Mapping]] = ..., index: _Optional[int] = ...) -> None: ...

class Draw(_message.Message):
    __slots__ = ("zone", "pen", "drawable")
    ZONE_FIELD_NUMBER: _ClassVar[int]
    PEN_FIELD_NUMBER: _ClassVar[int]
    DRAWABLE_FIELD_NUMBER: _ClassVar[int]
    zone: str
    pen: bytes
    drawable: bytes
    def __init__(self, zone: _Optional[str] = ..., pen: _Optional[bytes] = ..., drawable: _Optional[bytes] = ...) -> None: ...

class UndoDraw(_message.Message):
    __slots__ = ("zone", "drawing")
    ZONE_FIELD_NUMBER: _ClassVar[int]
    DRAWING_FIELD_NUMBER: _ClassVar[int]
    zone: str
    drawing: str
    def __init__(self, zone: _Optional[str] = ..., drawing: _Optional[str] = ...) -> None: ...

class ClearDrawings(_message.Message):
    __slots__ = ("zone", "layer")
    ZONE_FIELD_NUMBER: _ClassVar[int]
    LAYER_FIELD_NUMBER: _ClassVar[int]
    zone: str
    layer: str
    def __init__(self, zone: _Optional[str] = ..., layer: _Optional[str] = ...) -> None: ...

class DrawingLayer(_message.Message):
    __slots__ = ("layer", "content")
    LAYER_FIELD_NUMBER: _ClassVar[int]
    CONTENT_FIELD_NUMBER: _ClassVar[int]
    layer: str
    content: DrawingList
    def __init__(self, layer: _Optional[str] = ..., content: _Optional[_Union[DrawingList, _Mapping]] = ...) -> None: ...

class DrawingList(_message.Message):
    __slots__ = ("drawings",)
    DRAWINGS_FIELD_NUMBER: _ClassVar[int]
    drawings: _containers.RepeatedCompositeFieldContainer[Drawing]
    def __init__(self, drawings: _Optional[_Iterable[_Union[Drawing, _Mapping]]] = ...) -> None: ...

class Drawing(_message.Message):
    __slots__ = ("drawable",)
    DRAWABLE_FIELD_NUMBER: _ClassVar[int]
    drawable: Drawable
    def __init__(self, drawable: _Optional[_Union[Drawable, _Mapping]] = ...) -> None: ...

class Drawable(_message.Message):
    __slots__ = ("figure", "group")
    FIGURE_FIELD_NUMBER: _ClassVar[int]
    GROUP_FIELD_NUMBER: _ClassVar[int]
    figure: Figure
    group: Group
    def __init__(self, figure: _Optional[_Union[Figure, _Mapping]] = ..., group: _Optional[_Union[Group, _Mapping]] = ...) -> None: ...

class Figure(_message.Message):
    __slots__ = ("id", "layer", "name", "shape")
    ID_FIELD_NUMBER: _ClassVar[int]
    LAYER_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    SHAPE_FIELD_NUMBER: _ClassVar[int]
    id: str
    layer: str
    name: String
    shape: Shape
    def __init__(self, id: _Optional[str] = ..., layer: _Optional[str] = ..., name: _Optional[_Union[String, _Mapping]] = ..., shape: _Optional[_Union[Shape, _Mapping]] = ...) -> None: ...

class Group(_message.Message):
    __slots__ = ("id", "layer", "drawings")
    ID_FIELD_NUMBER: _ClassVar[int]
    LAYER_FIELD_NUMBER: _ClassVar[int]
    DRAWINGS_FIELD_NUMBER: _ClassVar[int]
    id: str
    layer: str
    drawings: _containers.RepeatedCompositeFieldContainer[Drawing]
    def __init__(self, id: _Optional[str] = ..., layer: _Optional[str] = ..., drawings: _Optional[_Iterable[_Union[Drawing, _Mapping]]] = ...) -> None: ...

class Shape(_message.Message):
    __slots__ = ("area",)
    AREA_FIELD_NUMBER: _ClassVar[int]
    area: bytes
    def __init__(self, area: _Optional[bytes] = ...) -> None: ...

class Pen(_message.Message):
    __slots__ = ("line", "fill", "thickness", "square_cap", "opacity")
    LINE_FIELD_NUMBER: _ClassVar[int]
    FILL_FIELD_NUMBER: _ClassVar[int]
    THICKNESS_FIELD_NUMBER: _ClassVar[int]
    SQUARE_CAP_FIELD_NUMBER: _ClassVar[int]
    OPACITY_FIELD_NUMBER: _ClassVar[int]
    line: Paint
    fill: Paint
    thickness: float
    square_cap: bool
    opacity: float
    def __init__(self, line: _Optional[_Union[Paint, _Mapping]] = ..., fill: _Optional[_Union[Paint, _Mapping]] = ..., thickness: _Optional[float] = ..., square_cap: bool = ..., opacity: _Optional[float] = ...) -> None: ...

class LaterPen(_message.Message):
    __slots__ = ("line", "fill", "thickness", "square_cap", "opacity")
    LINE_FIELD_NUMBER: _ClassVar[int]
    FILL_FIELD_NUMBER: _ClassVar[int]
    THICKNESS_FIELD_NUMBER: _ClassVar[int]
    SQUARE_CAP_FIELD_NUMBER: _ClassVar[int]
    OPACITY_FIELD_NUMBER: _ClassVar[int]
    line: Paint
    fill: Paint
    thickness: float
    square_cap: bool
    opacity: float
    def __init__(self, line: _Optional[_Union[Paint, _Mapping]] = ..., fill: _Optional[_Union[Paint, _Mapping]] = ..., thickness: _Optional[float] = ..., square_cap: bool = ..., opacity: _Optional[float] = ...) -> None: ...

class Paint(_message.Message):
    __slots__ = ("colour", "texture")
    COLOUR_FIELD_NUMBER: _ClassVar[int]
    TEXTURE_FIELD_NUMBER: _ClassVar[int]
    colour: Colour
    texture: Texture
    def __init__(self, colour: _Optional[_Union[Colour, _Mapping]] = ..., texture: _Optional[_Union[Texture, _Mapping]] = ...) -> None: ...

class Texture(_message.Message):
    __slots__ = ("asset", "scale")
    ASSET_FIELD_NUMBER: _ClassVar[int]
    SCALE_FIELD_NUMBER: _ClassVar[int]
    asset: str
    scale: float
    def __init__(self, asset: _Optional[str] = ..., scale: _Optional[float] = ...) -> None: ...

class Colour(_message.Message):
    __slots__ = ("argb",)
    ARGB_FIELD_NUMBER: _ClassVar[int]
    argb: int
    def __init__(self, argb: _Optional[int] = ...) -> None: ...

class SetBoard(_message.Message):
    __slots__ = ("zone", "corner", "asset")
    ZONE_FIELD_NUMBER: _ClassVar[int]
    CORNER_FIELD_NUMBER: _ClassVar[int]
    ASSET_FIELD_NUMBER: _ClassVar[int]
    zone: str
    corner: Point
    asset: str
    def __init__(self, zone: _Optional[str] = ..., corner: _Optional[_Union[Point, _Mapping]] = ..., asset: _Optional[str] = ...) -> None: ...

class AssetHolder(_message.Message):
    __slots__ = ("asset",)
    ASSET_FIELD_NUMBER: _ClassVar[int]
    asset: Asset
    def __init__(self, asset: _Optional[_Union[Asset, _Mapping]] = ...) -> None: ...

class Asset(_message.Message):
    __slots__ = ("id",)
    ID_FIELD_NUMBER: _ClassVar[int]
    id: str
    def __init__(self, id: _Optional[str] = ...) -> None: ...

class StartAsset(_message.Message):
    __slots__ = ("header",)
    HEADER_FIELD_NUMBER: _ClassVar[int]
    header: AssetHeader
    def __init__(self, header: _Optional[_Union[AssetHeader, _Mapping]] = ...) -> None: ...

class AssetHeader(_message.Message):
    __slots__ = ("asset", "size")
    ASSET_FIELD_NUMBER: _ClassVar[int]
    SIZE_FIELD_NUMBER: _ClassVar[int]
    asset: str
    size: int
    def __init__(self, asset: _Optional[str] = ..., size: _Optional[int] = ...) -> None: ...

class ChunkHolder(_message.Message):
    __slots__ = ("chunk",)
    CHUNK_FIELD_NUMBER: _ClassVar[int]
    chunk: Chunk
    def __init__(self, chunk: _Optional[_Union[Chunk, _Mapping]] = ...) -> None: ...

class Chunk(_message.Message):
    __slots__ = ("asset", "data")
    ASSET_FIELD_NUMBER: _ClassVar[int]
    DATA_FIELD_NUMBER: _ClassVar[int]
    asset: str
    data: bytes
    def __init__(self, asset: _Optional[str] = ..., data: _Optional[bytes] = ...) -> None: ...

class MaskChange(_message.Message):
    __slots__ = ("zone", "area", "erase", "kind")
    ZONE_FIELD_NUMBER: _ClassVar[int]
    AREA_FIELD_NUMBER: _ClassVar[int]
    ERASE_FIELD_NUMBER: _ClassVar[int]
    KIND_FIELD_NUMBER: _ClassVar[int]
    zone: str
    area: bytes
    erase: bool
    kind: int
    def __init__(self, zone: _Optional[str] = ..., area: _Optional[bytes] = ..., erase: bool = ..., kind: _Optional[int] = ...) -> None: ...

class Area(_message.Message):
    __slots__ = ("outline",)
    OUTLINE_FIELD_NUMBER: _ClassVar[int]
    outline: Outline
    def __init__(self, outline: _Optional[_Union[Outline, _Mapping]] = ...) -> None: ...

class Outline(_message.Message):
    __slots__ = ("non_zero", "segments")
    NON_ZERO_FIELD_NUMBER: _ClassVar[int]
    SEGMENTS_FIELD_NUMBER: _ClassVar[int]
    non_zero: bool
    segments: _containers.RepeatedCompositeFieldContainer[Segment]
    def __init__(self, non_zero: bool = ..., segments: _Optional[_Iterable[_Union[Segment, _Mapping]]] = ...) -> None: ...

class Segment(_message.Message):
    __slots__ = ("move", "line", "quad", "cubic", "close")
    MOVE_FIELD_NUMBER: _ClassVar[int]
    LINE_FIELD_NUMBER: _ClassVar[int]
    QUAD_FIELD_NUMBER: _ClassVar[int]
    CUBIC_FIELD_NUMBER: _ClassVar[int]
    CLOSE_FIELD_NUMBER: _ClassVar[int]
    move: Spots
    line: Spots
    quad: Spots
    cubic: Spots
    close: Empty
    def __init__(self, move: _Optional[_Union[Spots, _Mapping]] = ..., line: _Optional[_Union[Spots, _Mapping]] = ..., quad: _Optional[_Union[Spots, _Mapping]] = ..., cubic: _Optional[_Union[Spots, _Mapping]] = ..., close: _Optional[_Union[Empty, _Mapping]] = ...) -> None: ...

class Spots(_message.Message):
    __slots__ = ("first", "second", "third")
    FIRST_FIELD_NUMBER: _ClassVar[int]
    SECOND_FIELD_NUMBER: _ClassVar[int]
    THIRD_FIELD_NUMBER: _ClassVar[int]
    first: Spot
    second: Spot
    third: Spot
    def __init__(self, first: _Optional[_Union[Spot, _Mapping]] = ..., second: _Optional[_Union[Spot, _Mapping]] = ..., third: _Optional[_Union[Spot, _Mapping]] = ...) -> None: ...

class Walls(_message.Message):
    __slots__ = ("corners", "walls")
    CORNERS_FIELD_NUMBER: _ClassVar[int]
    WALLS_FIELD_NUMBER: _ClassVar[int]
    corners: _containers.RepeatedCompositeFieldContainer[Corner]
    walls: _containers.RepeatedCompositeFieldContainer[Wall]
    def __init__(self, corners: _Optional[_Iterable[_Union[Corner, _Mapping]]] = ..., walls: _Optional[_Iterable[_Union[Wall, _Mapping]]] = ...) -> None: ...

class Corner(_message.Message):
    __slots__ = ("id", "at")
    ID_FIELD_NUMBER: _ClassVar[int]
    AT_FIELD_NUMBER: _ClassVar[int]
    id: str
    at: Spot
    def __init__(self, id: _Optional[str] = ..., at: _Optional[_Union[Spot, _Mapping]] = ...) -> None: ...

class Wall(_message.Message):
    __slots__ = ("start", "end", "blocking")
    START_FIELD_NUMBER: _ClassVar[int]
    END_FIELD_NUMBER: _ClassVar[int]
    BLOCKING_FIELD_NUMBER: _ClassVar[int]
    start: str
    end: str
    blocking: Blocking
    def __init__(self, start: _Optional[str] = ..., end: _Optional[str] = ..., blocking: _Optional[_Union[Blocking, _Mapping]] = ...) -> None: ...

class Blocking(_message.Message):
    __slots__ = ("move", "sight")
    MOVE_FIELD_NUMBER: _ClassVar[int]
    SIGHT_FIELD_NUMBER: _ClassVar[int]
    move: int
    sight: int
    def __init__(self, move: _Optional[int] = ..., sight: _Optional[int] = ...) -> None: ...

class Libraries(_message.Message):
    __slots__ = ("entries",)
    ENTRIES_FIELD_NUMBER: _ClassVar[int]
    entries: _containers.RepeatedCompositeFieldContainer[LibraryEntry]
    def __init__(self, entries: _Optional[_Iterable[_Union[LibraryEntry, _Mapping]]] = ...) -> None: ...

class LibraryEntry(_message.Message):
    __slots__ = ("library",)
    LIBRARY_FIELD_NUMBER: _ClassVar[int]
    library: Library
    def __init__(self, library: _Optional[_Union[Library, _Mapping]] = ...) -> None: ...

class Library(_message.Message):
    __slots__ = ("namespace",)
    NAMESPACE_FIELD_NUMBER: _ClassVar[int]
    namespace: str
    def __init__(self, namespace: _Optional[str] = ...) -> None: ...

class NewLibraries(_message.Message):
    __slots__ = ("entries",)
    ENTRIES_FIELD_NUMBER: _ClassVar[int]
    entries: _containers.RepeatedCompositeFieldContainer[NewLibrary]
    def __init__(self, entries: _Optional[_Iterable[_Union[NewLibrary, _Mapping]]] = ...) -> None: ...

class NewLibrary(_message.Message):
    __slots__ = ("namespace",)
    NAMESPACE_FIELD_NUMBER: _ClassVar[int]
    namespace: str
    def __init__(self, namespace: _Optional[str] = ...) -> None: ...

class ExecFunction(_message.Message):
    __slots__ = ("target", "source", "name", "arguments")
    TARGET_FIELD_NUMBER: _ClassVar[int]
    SOURCE_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    ARGUMENTS_FIELD_NUMBER: _ClassVar[int]
    target: str
    source: str
    name: str
    arguments: _containers.RepeatedCompositeFieldContainer[Argument]
    def __init__(self, target: _Optional[str] = ..., source: _Optional[str] = ..., name: _Optional[str] = ..., arguments: _Optional[_Iterable[_Union[Argument, _Mapping]]] = ...) -> None: ...

class Argument(_message.Message):
    __slots__ = ("text",)
    TEXT_FIELD_NUMBER: _ClassVar[int]
    text: str
    def __init__(self, text: _Optional[str] = ...) -> None: ...

class ExecLink(_message.Message):
    __slots__ = ("link", "target", "source")
    LINK_FIELD_NUMBER: _ClassVar[int]
    TARGET_FIELD_NUMBER: _ClassVar[int]
    SOURCE_FIELD_NUMBER: _ClassVar[int]
    link: str
    target: str
    source: str
    def __init__(self, link: _Optional[str] = ..., target: _Optional[str] = ..., source: _Optional[str] = ...) -> None: ...

class MacroEntry(_message.Message):
    __slots__ = ("macro",)
    MACRO_FIELD_NUMBER: _ClassVar[int]
    macro: Macro
    def __init__(self, macro: _Optional[_Union[Macro, _Mapping]] = ...) -> None: ...

class Macros(_message.Message):
    __slots__ = ("macros",)
    MACROS_FIELD_NUMBER: _ClassVar[int]
    macros: _containers.RepeatedCompositeFieldContainer[Macro]
    def __init__(self, macros: _Optional[_Iterable[_Union[Macro, _Mapping]]] = ...) -> None: ...

class Macro(_message.Message):
    __slots__ = ("label",)
    LABEL_FIELD_NUMBER: _ClassVar[int]
    label: str
    def __init__(self, label: _Optional[str] = ...) -> None: ...

class ChangeFog(_message.Message):
    __slots__ = ("zone", "area", "tokens")
    ZONE_FIELD_NUMBER: _ClassVar[int]
    AREA_FIELD_NUMBER: _ClassVar[int]
    TOKENS_FIELD_NUMBER: _ClassVar[int]
    zone: str
    area: bytes
    tokens: _containers.RepeatedScalarFieldContainer[str]
    def __init__(self, zone: _Optional[str] = ..., area: _Optional[bytes] = ..., tokens: _Optional[_Iterable[str]] = ...) -> None: ...

class SetOwnExposed(_message.Message):
    __slots__ = ("zone", "fog_id", "area")
    ZONE_FIELD_NUMBER: _ClassVar[int]
    FOG_ID_FIELD_NUMBER: _ClassVar[int]
    AREA_FIELD_NUMBER: _ClassVar[int]
    zone: str
    fog_id: String
    area: bytes
    def __init__(self, zone: _Optional[str] = ..., fog_id: _Optional[_Union[String, _Mapping]] = ..., area: _Optional[bytes] = ...) -> None: ...

class ClearFog(_message.Message):
    __slots__ = ("zone", "shared_only")
    ZONE_FIELD_NUMBER: _ClassVar[int]
    SHARED_ONLY_FIELD_NUMBER: _ClassVar[int]
    zone: str
    shared_only: bool
    def __init__(self, zone: _Optional[str] = ..., shared_only: bool = ...) -> None: ...
