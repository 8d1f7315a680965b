"""Property formulas give MapTool's value, or none."""

from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gridwarden.adapters.maptool.campaign.formula import (
    Cause,
    Facts,
    Failure,
    Json,
    Sheet,
    TokenType,
    is_formula,
    limits,
    text_of,
)
from gridwarden.adapters.maptool.campaign.formula.functions import FUNCTIONS

OWN = {
    "Rang": "7",
    "Zaeh": "3",
    "Flink": "-1",
    "mod.shield": "2",
    "kit.kind": "Heavy",
    "Vitals": '{"now":11,"top":19,"guard":{"base":14}}',
    "Blank": "",
    "Half": "{Rang/2}",
    "Track": "4, 9, 12",
    "Gear": "rope=2; Lamp = lit; oil=",
    "Slots": '[3,"two",{"a":1.50},true,null]',
    "Pace": "",
}
KIND = TokenType(dict.fromkeys(OWN, "") | {"Pace": "{Rang + 23}"}, "Hero", ("Prone", "Dead"))
FACTS = Facts("Ilsa", {"Prone"}, is_pc=True, size="Large")


def sheet_with(formula: str) -> Sheet:
    return Sheet(OWN | {"Undeclared": "5", "It": formula}, KIND, FACTS)


def outcome(formula: str) -> str | Cause:
    result = sheet_with(formula).value("It")
    return result.cause if isinstance(result, Failure) else text_of(result)


def declared(**properties: str) -> Sheet:
    return Sheet({}, TokenType(properties))


FROM_MAPTOOL = {
    "{10 + Flink}": "9",
    "{Rang*2+Zaeh}": "17",
    "{floor(Rang/2)+Zaeh}": "6",
    "{ceiling(6+3.5*(Rang-1))}": "27",
    "{10 + mod.shield + max(Flink, 0)}": "12",
    '[r: if(kit.kind == "Heavy", 18, 11 + Flink)]': "18",
    "{Half + 10}": "13.5",
    '[r: json.get(Vitals, "top")]': "19",
    "{ floor (Rang / 3) + 8 }": "10",
    "{rang + ZAEH}": "10",
    '[r: getProperty("Rang") + 5]': "12",
    "{Flink/2}": "-0.5",
    "{floor(Flink/2)}": "-1",
    "{-Flink + 2^3}": "9",
    "[h: x = Rang + 1][r: x * 2]": "16",
    "[r: listGet(Track, 1)]": "9",
    '[r: evalMacro("{" + "Za" + "eh + 9}")]': "12",
    "{Blank + 3}": "3",
}
LANGUAGE = {
    "{Pace}": "30",
    " {Rang} / {Zaeh} left ": "7 / 3 left",
    "[h: x = 1] [r: x]": " 1",
    "open { end": "open { end",
    "{1/3}": "0." + "3" * 34,
    "{0.1 + 0.20}": "0.30",
    "{100/0.5}": "2.0E+2",
    "{100/0.5 + 100/0.5}": "400",
    "{0 * -1} {0 / -1} {-0}": "0 0 0",
    "{-2^2} {2^3^2} {2^-2} {2^2.9}": "4 64 0.25 4",
    "{10 - 2 - 3} {1 + 2 * 3} {0x1F}": "5 7 31",
    '{1 + 2 + "a" + 1 + 2}': "3a12",
    "{Blank + 3 + 4}": "34",
    '{" heavy" == kit.kind} {kit.kind != "HEAVY"} {1 == 1.0}': "1 0 1",
    "{1 < 2} {2 <= 2} {1 > 2} {1 >= 2}": "1 1 0 0",
    '{1 || 0 && 0} {!0} {!""} {true && false} {!Rang == 0}': "1 1 1 0 1",
    "{if(0.0, 1, 2)}": "1",
    '[h: x = "4"]{x + 1}': "5",
    r'{"a\\b\$"}': "a\\b$",
    "{state.Prone} {state.Dead} {token.name}": "1 0 Ilsa",
    "[r, if(Rang > 5): 1; nobody]": "1",
    "[r, if(Rang > 9): 1d6]": "",
    "[h, if(Rang > 9): x = 1; x = 2;]{x}": "2",
    "[if(Rang > 5), code: {[h: x = 2]big {x}}; {small}]": "big 2",
    '[r, switch(kit.kind): case "Light": 1; case "Heavy": 2; default: 3]': "2",
    "[r, switch(Rang), code: case 1: {a}; default: {b};]": "b",
    "[r, count(3): roll.count]": "0, 1, 2",
    '[r, for(i, 6, 0, -2, "/"): i]': "6/4/2",
    "[h: t = 0][h, foreach(n, Track): t = t + n]{t}": "25",
    '[r, foreach(k, Vitals, "+"): k]': "now+top+guard",
    '[r, foreach(k, "a;b", "-", ";"), code: {<{k}>}]': "<a>-<b>",
    "[h: n = 1][h, while(n < 50): n = n * 2]{n}": "64",
    "{a: 1, 'b': [x, TRUE, 01,]}": '{"a":1,"b":["x",true,"01",null]}',
    r'{"a": "\u00e9\n", "b": 1e3}': r'{"a":"é\n","b":1e3}',
    "[Rang+1]": '["Rang+1"]',
    "{a=1}": "1",
}
CALLS = {
    "if(0, 1, 2)": "2",
    "floor(1/3*3) + trunc(-0.5) + intPart(2.9)": "2",
    "ceil(-0.5) + ceiling(0.1)": "1",
    "round(-2.5)": "-3",
    "round(2.345, 2)": "2.35",
    "abs(-2.50) + absolutevalue(1)": "3.50",
    "min(3, 1.0, 1) + max(1, 2)": "3.0",
    "sum(1, 2, 3) + add(1, 1)": "8",
    'concat(1, 2, "a")': "12a",
    "subtract(9, 1, 2) + subtract(1)": "5",
    "multiply(2, 3, 4) + divide(8, 2, 2)": "26",
    "pow(2, 3) + power(1.5, 2) + sqr(3) + square(1)": "20.25",
    "sqrt(2) + squareroot(9)": "4.4142135624",
    "mean(1, 2) + avg(4) + average(1, 2, 3)": "7.5",
    "median(9, 1, 2) + median(1, 2)": "3.5",
    "and(1, 1, 0) + or(0, 0, 1) + not(0)": "2",
    'eq("a", "A") + equals(1, 2) + ne(1, 2)': "2",
    "lt(1, 2) + le(2, 2) + gt(1, 2) + ge(1, 2)": "2",
    'eqs("a", "A") + strEquals("a", "a ") + equalsStrict(1, 1.0)': "2",
    'neqs("a", "A") + strNotEquals("a", "a") + notEqualsStrict(1, 2)': "2",
    "band(6, 3) + bor(6, 3) + bxor(6, 3)": "14",
    "bitwiseand(5, 4) + bitwiseor(1, 2) + bitwisexor(1, 1)": "7",
    "math.abs(-2) + math.floor(1.5) + math.ceil(1.5)": "5.0",
    "math.min(1, 2) + math.max(1, 2)": "3.0",
    "math.mod(-7, 3)": "-1",
    "math.isInt(2.0) + math.isOdd(-3) + math.isEven(4) + math.isEven(2.0)": "3",
    "string(1) + 2": "12",
    'number("4") + number("") + number("1.50")': "5.5",
    'isNumber(" -1.5") + isNumber("a") + isNumber("")': "1",
    'length(trim(" ab "))': "2",
    'lower("AB") + upper("cd", 1)': "abCd",
    "substring(kit.kind, 1, 3) + substring(kit.kind, 4)": "eay",
    'indexOf("abab", "b", 2) + lastIndexOf("abab", "ab")': "5",
    'startsWith("ab", "a") + endsWith("ab", "a")': "1",
    'strformat("%{Rang}: %+d %s %02d%%", Zaeh, Half, 4)': "7: +3 3.5 04%",
    r'replace("15 (hide)", " *\\(.*", "")': "15",
    r'replace("a1b2", "([0-9])", "<\$1>", 1)': "a<1>b2",
    'replace("ab", "x*", "-")': "-a-b-",
    'matches("ab", "a|b") + matches("ab", "a.?")': "1",
    'stringToList(" a b  c ", " ", ";")': "a;b;;c",
    'listGet("010, b", 0) + listGet(Track, 2)': "20",
    "listGet(Track, 3)": "",
    'listCount("a;b;", ";") + listCount("")': "3",
    'listFind("a, B", "b") + listContains("a, A, b", "a")': "3",
    "listAppend(Track, 1)": "4, 9, 12, 1",
    'getStrProp(Gear, "ROPE") + getStrProp(Gear, "none", 1) + getStrProp(Gear, "lamp")': "3lit",
    'json.get(json.get(Slots, 2), "a") + json.get(Slots, 3) + json.get(Slots, 4)': "1.50truenull",
    'json.get(Vitals, "none")': "",
    'json.set("", "a", 1, "b", "[2]")': '{"a":1,"b":[2]}',
    'json.append("", 1, "x")': '[1,"x"]',
    'json.contains(Vitals, "top") + json.contains(Slots, 3.0) + json.contains(Slots, "3")': "2",
    'json.indexOf(Slots, "two")': "1",
    'json.length(Slots) + json.isEmpty("")': "6",
    "json.fields(Vitals)": "now,top,guard",
    'json.toList(Slots, "|")': '3|two|{"a":1.50}|true|null',
    "json.type(Vitals) + json.type(Slots) + json.type(1)": "OBJECTARRAYUNKNOWN",
    r"""json.path.read(Vitals, "guard.base") + json.path.read(Slots, "\$[0]")""": "17",
    'getProperty("undeclared") + getProperty("nothing")': "5",
    'getRawProperty("Half") + getRawProperty("Pace")': "{Rang/2}",
    'getPropertyDefault("Pace")': "{Rang + 23}",
    'hasProperty("Rang") + hasProperty("Pace") + isPropertyEmpty("Pace")': "2",
    "getPropertyType() + getName() + getSize()": "HeroIlsaLarge",
    'getState("Prone") + isPC() + isNPC()': "2",
    'eval("x = 2", "x * Rang")': "14",
    'evalMacro("[h: x = 2]") + x + execMacro("[h: x = 3]") + x': "22",
}
FAILURES = {
    "{ourBonus(Rang)}": Cause.NEEDS_FUNCTION,
    '{JSON.get(Vitals, "top")}': Cause.NEEDS_FUNCTION,
    '[r, macro("Bonus@Lib:Ours"): ""]': Cause.NEEDS_MACRO,
    "{Undeclared}": Cause.UNKNOWN_NAME,
    "{?Rang}": Cause.UNKNOWN_NAME,
    "{if(1, 2, nobody)}": Cause.UNKNOWN_NAME,
    "[h, for(i, 0, 2): i]{i}": Cause.UNKNOWN_NAME,
    '[h: x = 1]{execMacro("{x}")}': Cause.UNKNOWN_NAME,
    "{2d6 + 1}": Cause.ROLLS_DICE,
    "[d20 + Rang]": Cause.ROLLS_DICE,
    "{roll(1, 6)}": Cause.ROLLS_DICE,
    "[h: rang = 1]": Cause.CHANGES_SOMETHING,
    "[h: state.Dead = 1]": Cause.CHANGES_SOMETHING,
    '{setProperty("Rang", 1)}': Cause.CHANGES_SOMETHING,
    "{1 +}": Cause.MALFORMED,
    "{1 2}": Cause.MALFORMED,
    "{1/0}": Cause.MALFORMED,
    "{Blank - 1}": Cause.MALFORMED,
    '{if("a", 1, 2)}': Cause.MALFORMED,
    '{"5$"}': Cause.MALFORMED,
    "{floor()}": Cause.MALFORMED,
    "{state.Unheard}": Cause.MALFORMED,
    "[h: true = 2]": Cause.MALFORMED,
    "[r, if(abs(abs(1))): 1]": Cause.MALFORMED,
    "[r, switch(Rang): case 1: 1]": Cause.MALFORMED,
    "[1] # first": Cause.UNSUPPORTED,
    "[Rang + 1]": Cause.UNSUPPORTED,
    '[r, token("Other"): Rang]': Cause.UNSUPPORTED,
    '{getProperty("Rang", "Other")}': Cause.UNSUPPORTED,
    "{!0 + 1}": Cause.UNSUPPORTED,
    "{bar.Health}": Cause.UNSUPPORTED,
    '{json.path.read(Vitals, "..base")}': Cause.UNSUPPORTED,
    '{matches("aaa", "(a+)+b")}': Cause.UNSUPPORTED,
    '{getProperty("It")}': Cause.CYCLE,
}
BEYOND_LIMITS = {
    "endless loop": ("[h, while(1): 1]", Cause.TOO_MANY_STEPS),
    "long sum": ("{" + "1+" * limits.MAX_STEPS + "1}", Cause.TOO_MANY_STEPS),
    "much text": ('[h: x = "' + "a" * 5000 + '"][h, count(999): upper(x)]', Cause.TOO_MANY_STEPS),
    "costly pattern": ('{matches("' + "a" * 60 + '", "a*a*a*a*a*a*b")}', Cause.TOO_MANY_STEPS),
    "forking pattern": ('{matches("' + "a" * 40 + '", "' + "a?" * 40 + 'b")}', Cause.TOO_MANY_STEPS),
    "long pattern": ('{matches("a", "' + "a" * (limits.MAX_PATTERN + 1) + '")}', Cause.TOO_LARGE),
    "brackets": ("{" + "(" * 999 + "1" + ")" * 999 + "}", Cause.TOO_DEEP),
    "recursion": ('[h: x = "eval(x)"]{eval(x)}', Cause.TOO_DEEP),
    "deep JSON": ("[" * 999 + "]" * 999, Cause.TOO_DEEP),
    "JSON built deep": ('[h: x = 1][h, count(99): x = json.set("", "a", x)]', Cause.TOO_DEEP),
    "power": ("{9^999999999}", Cause.TOO_LARGE),
    "digits": ("[h: x = 1.1][h, count(99): x = x * x]", Cause.TOO_LARGE),
    "places": ("{round(1, 999999999)}", Cause.TOO_LARGE),
    "exponent": ("1e" + "9" * 99, Cause.TOO_LARGE),
    "long output": ('[r, count(999): "' + "a" * 999 + '"]', Cause.TOO_LARGE),
    "long formula": ("{1}" + " " * limits.MAX_TEXT, Cause.TOO_LARGE),
}


@pytest.mark.parametrize(("formula", "value"), FROM_MAPTOOL.items())
def test_gives_the_numbers_that_maptool_gave(formula: str, value: str) -> None:
    result = sheet_with(formula).value("it")
    assert isinstance(result, Decimal)
    assert str(result) == value


@pytest.mark.parametrize(("formula", "expected"), (LANGUAGE | FAILURES).items())
def test_language(formula: str, expected: str | Cause) -> None:
    assert outcome(formula) == expected


@pytest.mark.parametrize(("call", "value"), CALLS.items())
def test_functions(call: str, value: str) -> None:
    assert outcome(f"[r: {call}]") == value


def test_every_function_is_tested() -> None:
    assert [name for name in FUNCTIONS if not any(f"{name}(" in call for call in CALLS)] == []


@pytest.mark.parametrize("case", BEYOND_LIMITS)
def test_limits(case: str) -> None:
    formula, cause = BEYOND_LIMITS[case]
    assert outcome(formula) == cause


def test_a_chain_that_is_too_long_does_not_spoil_its_links() -> None:
    sheet = declared(p0="0", **{f"p{n}": f"{{p{n - 1} + 1}}" for n in range(1, 101)})
    assert sheet.value("p100") == Failure(Cause.TOO_DEEP)
    assert [sheet.value(f"p{n}") for n in (30, 60, 90)] == [30, 60, 90]


def test_a_property_is_worked_out_once() -> None:
    sheet = declared(p0="1", **{f"p{n}": f"{{p{n - 1} + p{n - 1}}}" for n in range(1, 31)})
    assert sheet.value("p30") == 2**30


def test_a_failure_reaches_what_depends_on_it_and_nothing_else() -> None:
    sheet = declared(a="{b}", b="{a}", c="{ourBonus()}", e="{c + 1}", g="{1}")
    assert sheet.value("a") == sheet.value("b") == Failure(Cause.CYCLE, "a")
    assert sheet.value("e") == Failure(Cause.NEEDS_FUNCTION, "ourBonus")
    assert sheet.value("g") == 1


def test_each_property_has_its_own_variables() -> None:
    sheet = declared(a="[h: x = 1]{b + x}", b="[h: x = 10]{x}", c="[h: x = 1]{e}", e="{x}")
    assert sheet.value("a") == 11
    assert sheet.value("c") == Failure(Cause.UNKNOWN_NAME, "x")


def test_a_framework_may_redefine_a_function() -> None:
    sheet = Sheet({"a": "{Floor(1.5)}"}, TokenType({}, redefined=["floor"]))
    assert sheet.value("a") == Failure(Cause.NEEDS_FUNCTION, "Floor")


def test_a_fact_that_was_not_given_is_not_guessed() -> None:
    assert declared(a="{getSize()}").value("a") == Failure(Cause.UNSUPPORTED, "the token's size")


def test_json_and_missing_properties() -> None:
    sheet = sheet_with("")
    vitals = sheet.value("vitals")
    assert isinstance(vitals, Json)
    assert list(vitals.data) == ["now", "top", "guard"]
    assert sheet.value("nothing") == ""
    assert sheet.raw("PACE") == "{Rang + 23}"


@pytest.mark.parametrize(
    ("formula", "names"),
    [
        ("7", set()),
        ("{Half}/{Zaeh}", {"half", "rang", "zaeh"}),
        ('{getRawProperty("Later") + eval("Fl" + "ink")}', {"later", "flink"}),
        ("{ourBonus(Zaeh) + Half}", {"zaeh", "half", "rang"}),
        ('{getProperty("It")}', {"it"}),
    ],
)
def test_tells_what_was_read(formula: str, names: set[str]) -> None:
    assert sheet_with(formula).reads("It") == names


@pytest.mark.parametrize("raw", ["{2}", "[r: 1]", "{HP}/{MaxHP}", "AC {1 +}", "[1d6 + 1]", "{a=1}"])
def test_formulas(raw: str) -> None:
    assert is_formula(raw)


@pytest.mark.parametrize(
    "raw", ["", "7", "7/7", "1d6", "11 (hide)", "{}", ' {"a": "{b}"}', "{a:1}", "[0,7]", "a { b"]
)
def test_not_formulas(raw: str) -> None:
    assert not is_formula(raw)


OPERANDS = st.sampled_from([*OWN, "0", "-1", "2.5", "9^99", '""', '","', '"(a"', '"%d"', "'[a-'", "x"])
EXPRESSIONS = st.recursive(
    OPERANDS,
    lambda inner: st.builds(
        "{}({})".format, st.sampled_from(list(FUNCTIONS)), st.lists(inner, max_size=4).map(",".join)
    ),
    max_leaves=6,
)
SCRAPS = st.sampled_from([*"{}[]():;,\"'\\=+^/!?", "r", "h", "code", "if(", "for(", "switch(", "case "])


@settings(max_examples=150, derandomize=True, deadline=None)
@given(
    st.text()
    | EXPRESSIONS.map("[r: {}]".format)
    | st.lists(SCRAPS | OPERANDS).map("".join).map("[{}]".format)
)
def test_no_text_crashes(raw: str) -> None:
    sheet = sheet_with(raw)
    assert isinstance(sheet.value("It"), Decimal | str | Json | Failure)
    assert is_formula(raw) or not sheet.reads("It")
