// What the daemon sends. See views.py, rules_view.py and feed.py.

import type { Cell } from "../../review/static/grid.js";

export interface Named { key: string; name: string; about: string }
export interface Parameter { key: string; name: string; kind: string; optional: boolean; choices: string[] }
export interface Action extends Named { takes: Parameter[]; tags: string[] }
export interface Hazard extends Named { look: string; colour: string; shelf: string; usual: Record<string, string> }
export type Value = boolean | number | string | string[];

export interface Field {
  key: string;
  name: string;
  kind: string;
  help: string;
  least: number;
  most: number;
  choices: [string, string][];
  optional: boolean;
}
export interface Option extends Field { group: string; shape: boolean }
export interface Setting extends Field { rule: string; assumed: boolean; value: Value; usual: Value; formula: boolean }
export interface Entry { key: string; values: Record<string, Value>; formulas: string[]; origin: "own" | "changed" | "usual" }
export interface Editor { section: string; fields: Field[]; blank: Entry; entries: Entry[] }
export interface Encounter { name: string; on: boolean; map?: string; hazards?: number; fault?: string }

export interface Switch extends Named { rule: string; asks: boolean }

export interface Rules {
  name: string;
  actions: Action[];
  hazards: Hazard[];
  conditions: Named[];
  rolls: Named[];
  switches: Record<string, Switch[]>;
  saves: [string, string][];
  options: Option[];
  commands: (Named & { usage: string })[];
  settings: Setting[];
  editors: Editor[];
}

export interface Budget { name: string; left: number; most: number }
export interface Seat {
  token: string; initiative: number | null; budgets: Budget[];
  seat?: number; hazard?: string; turn?: boolean; delayed?: boolean; skipped?: boolean; elsewhere?: string;
}
export interface FurtherFight { key: string; round: number; turn: string }
export interface Question {
  id: string;
  text: string;
  options: [string, string][];
  default: string;
  dice: [number, number] | null;
  players: string[];
  due: number | null;
}

export interface Status {
  table: string;
  tables: string[];
  adapter: string;
  draggable: boolean;
  connected: boolean;
  cause: string;
  paused: boolean;
  mode: string;
  modes: Record<string, string>;
  map: string;
  orders: Record<string, Seat[]>;
  further_fights: Record<string, FurtherFight[]>;
  turns: Record<string, number>;
  questions: Question[];
  stateless: string[];
  broken: Record<string, string>;
  encounters: string[];
  demo: boolean;
  setup: boolean;
}

export interface Ruling {
  number: number;
  time: number;
  /** Each in pieces, with whether a piece was kept from some player. */
  lines: [string, boolean][][];
  cause: string;
  player: string;
  command: string;
  dice: [string, number, number][];
  reasons: string[];
  ways: { map: string; cells: Cell[] }[];
  stands: boolean;
  deed: boolean;
  amendable: boolean;
  undone: boolean;
}

export interface Stat extends Field { value: Value }
export interface Held { key: string; name: string; told: string }
export interface Sheet { stats: Stat[]; conditions: Held[]; actions: string[] }
export interface Answer { said: string[]; refused?: boolean; forceable?: boolean; exists?: boolean; chance?: number; exact?: boolean; attack?: boolean }

export interface Span { number: number; started: string; first_entry: number; title: string; notes: string; notes_shared: boolean }
export interface Fight extends Span { map: string; rounds: number; fighters: string[] }
export interface Evening extends Span { day: string; fights: Fight[] }
