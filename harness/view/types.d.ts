// The data of a page, as run_data.cpp and campaign_data.cpp write it.

type Json = null | boolean | number | string | Json[] | { [key: string]: Json };
type Child = Node | string | false | null | undefined;

interface Line { label: string; text: string }
interface Reel { tick: number; json: string }

interface Row {
  tick: number;
  kind: "action" | "rejected" | "event" | "loot" | "missing" | "extra" | "fault";
  text: string;
  items: { key: string; text: string }[];
  reason: string;
  whole: string;
}

interface Story {
  key: string;
  has_id: boolean;
  kind: string;
  name: string;
  rarity: string;
  rolls: string;
  chapters: { tick: number; text: string; draws: string[] }[];
}

interface Lot { holder: string; kind: string; id: string; name: string; rolls: string }

interface GoodsData {
  lots: Lot[];
  moves: { tick: number; lot: number; count: string }[];
  entered: { tick: number; kind: string; more: string }[];
}

interface Sides {
  tick: number;
  recorded: Row[];
  replayed: Row[];
  first: [number, number] | null;
  fields: { path: string; recorded: string; replayed: string }[];
}

interface GainLoop {
  exchanges: { times: number; spent: string; made: string }[];
  profit: string;
  rounds: number[];
}

interface Rate {
  table: string;
  kind: string;
  stated: number | null;
  draws: number;
  hits: number;
  interval: [number, number];
  fits: boolean;
}

interface Shape {
  shape: "rect" | "circle" | "line" | "text" | "tiles";
  kind?: string;
  id?: string;
  label?: string;
  x?: number;
  y?: number;
  w?: number;
  h?: number;
  r?: number;
  rows?: string[];
  kinds?: Record<string, string>;
}

interface Drawing { width: number; height: number; shapes: Shape[]; legend: Record<string, string> }

interface RunData {
  page: "run";
  title: string;
  origin: string;
  last_tick: number;
  tick_ns: number;
  verdict: string;
  summary: string;
  property: string;
  conservation_name: string;
  has_ledger: boolean;
  first_tick: number | null;
  fatal_tick: number | null;
  lines: Line[];
  report: string;
  opaque: string[];
  rows: Row[];
  state?: Reel[];
  drawing?: Reel[];
  drawing_error?: string;
  goods?: GoodsData;
  own_ids?: Json[];
  stories?: Story[];
  sides?: Sides[];
  rates?: Rate[];
  loop?: GainLoop | null;
}

interface Milestone { seconds: number; runs: number; what: string; name: string }

interface CampaignFinding {
  property: string;
  detail: string;
  run: number;
  failing_runs: number;
  lines: Line[];
  /** The RunData of its log, if that could be had. */
  packed: string;
}

interface CoveredFile {
  path: string;
  lines: Record<string, "accepted" | "rejected" | "never" | undefined>;
  /** Empty if it is left out. */
  text: string;
}

interface Coverage {
  lines: number;
  accepted: number;
  rejected: number;
  never_ran: { name: string; path: string; line: number; touches_goods: boolean }[];
  files: CoveredFile[];
}

interface CampaignData {
  page: "campaign";
  origin: string;
  runs: number;
  ticks: number;
  seconds: number;
  interrupted: boolean;
  is_complete: boolean;
  conservation_name: string;
  milestones: Milestone[];
  never: { what: string; name: string; reasons: string[] }[];
  findings: CampaignFinding[];
  known: Line[];
  rates: Rate[];
  checks: { name: string; status: string; reason: string; remedy: string; judged: number }[];
  advice: Line[];
  coverage?: Coverage;
}

interface FlowReport {
  verb: string;
  /** An empty kind stands for any. */
  spent: { kind: string; amount: string }[];
  made: { kind: string; amount: string }[];
  count: number;
  suspect: boolean;
  reason: string;
  rule: string;
  log: string;
  lines: Line[];
}

interface EconomyData { page: "economy"; origin: string; flows: FlowReport[] }
