/** What the server says, as in `samedeal_protocol/messages.py`. A key that holds its default is left out. */
declare namespace Wire {
  type Piles = Record<string, string[]>;
  type Request = { type: string; ref?: number; [key: string]: unknown };

  type Person = { player: string; name: string; bot?: boolean; ghost?: boolean };
  type Seat = Person & { ready: boolean; rematch?: boolean };
  type Points = Person & { place: number; points: number };
  type Row = Person & { place: number; score: number; ms: number; race?: string };
  type Standing = Row & { seat: number; moves: number; ended: string };
  type Rival = Person & { wins: number; losses: number; ties: number };
  type Progress = { player: string; score: number; moves: number; ms?: number; ended?: string; away?: boolean };
  type Game = { game: string; title: string; options: Record<string, string[]>; rules: string[] };
  type Step = { move: string; ms: number; score: number; piles: Piles };
  type Format = { target: number; seconds: number };

  type Race = Format & {
    race: string;
    state: string;
    game: string;
    options: Record<string, string>;
    players: Seat[];
    seats: number;
    kind: string;
    spectators: string;
    round: number;
    code?: string;
    commitment?: string;
    host?: string;
    starts_in_ms?: number;
    ms_left?: number;
    resuming?: boolean;
    deal?: string;
    difficulty?: string;
    date?: string;
    public?: boolean;
    night?: boolean;
    locked?: boolean;
    hints?: boolean;
    points?: Points[];
  };

  type Moved = {
    player: string;
    n: number;
    score: number;
    piles: Piles;
    legal?: string[];
    carries?: string[];
    can_undo?: boolean;
    ended?: string;
  };

  type Result = { race: string; standings: Standing[]; seed?: string; pysol_number?: string };

  type Listing = Format & {
    race: string;
    game: string;
    seats: number;
    kind: string;
    players: Seat[];
    watching: number;
    code?: string;
    more_players?: number;
  };

  type Leaderboard = {
    board: string;
    game: string;
    rows: Row[];
    date?: string;
    offset?: number;
    more?: boolean;
    you?: Row;
  };

  type Day = {
    game: string;
    date: string;
    next_in_ms: number;
    commitment?: string;
    seed?: string;
    attempt?: string;
    race?: string;
    streak?: number;
    you?: Row;
    share?: string;
  };

  type Career = {
    game: string;
    rated_races: number;
    streak: number;
    best_streak: number;
    rating?: number;
    fastest_win_ms?: number;
  };

  type PastRace = {
    race: string;
    game: string;
    kind: string;
    finished: string;
    place: number;
    racers: number;
    score: number;
    ms: number;
    date?: string;
    rating_change?: number;
  };

  type RecordedRun = Person & { moves: string[]; times: number[]; score: number; place: number };

  type RaceRecord = Format & {
    race: string;
    game: string;
    finished: string;
    players: RecordedRun[];
    seed?: string;
    commitment?: string;
    pysol_number?: string;
  };

  type Replay = { record: RaceRecord; seat: number; piles: Piles; steps: Step[]; curves: number[][] };

  type Analysis = {
    race: string;
    seat: number;
    verdict: string;
    summary: string[];
    winnable_after?: number;
    mistake?: string;
    line?: Step[];
    parting?: { seat: number; moves: number; yours?: string; theirs?: string };
  };

  type Messages = {
    welcome: Person & { token: string; race?: string };
    claim: { code: string; expires_in_ms?: number };
    done: { ref: number };
    error: { code: string; message: string; n?: number; ref?: number };
    notice: { about: string; message: string };
    race: Race;
    left: { race: string; message?: string };
    commentary: { secret: string };
    view: Moved & { race: string; ms_left: number };
    moved: Moved;
    progress: { players: Progress[]; watching?: number };
    result: Result;
    dead_end: { n: number };
    hint: { n: number; move?: string };
    searching: { game: string; waited_ms: number; rating: number; spread: number; bot_level?: number };
    games: { games: Game[] };
    races: { open: Listing[]; running: Listing[] };
    leaderboard: Leaderboard;
    day: Day;
    profile: Person & { careers: Career[]; history: PastRace[]; rivals: Rival[]; more?: boolean };
    replay: Replay;
    analysing: { race: string; seat: number; percent: number };
    analysis: Analysis;
  };

  type Message = { [Type in keyof Messages]: { type: Type } & Messages[Type] }[keyof Messages];
}
