// What the API answers, as far as the console reads it. Only the type checker loads this file.

export interface Me {
  role: "reader" | "author" | "admin";
  owner: string;
  baseUrl: string;
  domains: string[];
}

/** What a screen is given. The signal is aborted when the user leaves it. */
export interface Context {
  me: Me;
  params: URLSearchParams;
  signal: AbortSignal;
}

export type Query = Record<string, string | number | boolean | undefined>;

export interface Page<Item> {
  items: Item[];
  next: string | null;
}

export interface LinkKey {
  id: string;
  domain: string;
}

export interface Link extends LinkKey {
  shortUrl: string;
  url: string | null;
  title: string | null;
  notes: string | null;
  tags: string[];
  owner: string | null;
  state: "active" | "scheduled" | "expired" | "exhausted" | "disabled" | "deleted";
  disabled: boolean;
  banned: boolean;
  hasPassword: boolean;
  forwardQuery: boolean;
  redirectStatus: number | null;
  maxVisits: number | null;
  visitsLeft: number | null;
  visits: number;
  botVisits: number;
  validFrom: string | null;
  expireAt: string | null;
  createdAt: string;
}

export interface Change {
  at: string;
  by: string | null;
  action: string;
  previous: Record<string, unknown>;
}

export interface Ban {
  matched: number;
  sample: Link[];
}

export interface Counts {
  visits: number;
  botVisits: number;
}

export interface Point extends Counts {
  time: string;
}

export interface Share {
  name: string | null;
  visits: number;
}

export interface LinkStats extends Counts {
  allTime: Counts;
  series: Point[];
  referrers: Share[];
  countries: Share[];
  browsers: Share[];
  systems: Share[];
  devices: Share[];
}

export interface Stats extends Counts {
  links: number;
  series: Point[];
  topLinks: (Counts & { link: Link })[];
  topTags: (Counts & { name: string })[];
}

export interface Key {
  id: string;
  owner: string;
  role: string;
  label: string | null;
  createdAt: string;
  revokedAt: string | null;
}

export interface Rule {
  kind: string;
  rule: string;
  rate: string;
  capacity: number;
  keyedBy: string | null;
  scope: string;
  dryRun: boolean;
  passed: number;
  delayed: number;
  refused: number;
  dryRunDelayed: number;
  dryRunRefused: number;
}

export interface Bucket {
  kind: string;
  rule: string;
  key: string | null;
  capacity: number;
  level: number;
  intervalNs: number;
  emptyInMs: number;
  hasRefused: boolean;
}

export interface ImportReport {
  format: string;
  dryRun: boolean;
  summary: Record<string, number>;
  notes: string[];
  reports: { line: number; kind: string; message: string }[];
  reportsOmitted: number;
  rejectedRows: string | null;
  rejectedType: string;
}
