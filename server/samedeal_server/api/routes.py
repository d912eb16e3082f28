"""The route table: for each request, its handler, who may send it, where it runs and what it costs."""

from samedeal_protocol import requests
from samedeal_server.api.route import MOVE_COST, Access, Cost, Placement, Route, Urgency
from samedeal_server.engine.describe import describe_games
from samedeal_server.features.accounts import Accounts
from samedeal_server.features.analyses import Analyses
from samedeal_server.features.credentials import Credentials
from samedeal_server.features.daily import Dailies
from samedeal_server.features.hints import Hints
from samedeal_server.features.hosting import Hosting
from samedeal_server.features.leaderboards import Leaderboards
from samedeal_server.features.matchmaking import Matchmaker
from samedeal_server.features.moderators import Moderators
from samedeal_server.features.personal_data import PersonalData
from samedeal_server.features.practice import Practice
from samedeal_server.features.puzzle import DailyPuzzle
from samedeal_server.features.rematch import Rematches
from samedeal_server.features.replays import Replays
from samedeal_server.features.reports import Reports
from samedeal_server.features.seasons import SeasonTables
from samedeal_server.features.seating import Seating
from samedeal_server.features.social.challenges import Challenges
from samedeal_server.features.social.chat import Chats
from samedeal_server.features.social.people import Directory
from samedeal_server.features.spectating import Spectating
from samedeal_server.runtime.sessions import Session


def route_table(
    accounts: Accounts,
    credentials: Credentials,
    personal_data: PersonalData,
    seating: Seating,
    hosting: Hosting,
    rematches: Rematches,
    matchmaker: Matchmaker,
    dailies: Dailies,
    spectating: Spectating,
    replays: Replays,
    analyses: Analyses,
    hints: Hints,
    practice: Practice,
    puzzle: DailyPuzzle,
    leaderboards: Leaderboards,
    reports: Reports,
    moderators: Moderators,
    seasons: SeasonTables,
    directory: Directory,
    challenges: Challenges,
    chats: Chats,
) -> dict[type, Route]:
    games = describe_games()

    def leave(session: Session, _request: requests.Leave) -> None:
        seating.leave(session)
        leaderboards.unsubscribe(session)

    return {
        requests.Hello: Route(accounts.hello, Access.STRANGER, Placement.IDENTITY, Cost(25, Urgency.ARRIVING)),
        requests.GetClaim: Route(credentials.claim, Access.PLAYER, Placement.HERE, Cost(20)),
        requests.Register: Route(credentials.register, Access.PLAYER, Placement.IDENTITY, Cost(50)),
        requests.ChangePassword: Route(credentials.change_password, Access.PLAYER, Placement.HERE, Cost(50)),
        requests.GetAccount: Route(credentials.account, Access.PLAYER, Placement.HERE, Cost(20)),
        requests.SignOut: Route(credentials.sign_out, Access.PLAYER, Placement.HERE, Cost(50)),
        requests.GetExport: Route(personal_data.export, Access.PLAYER, Placement.HERE, Cost(100)),
        requests.DeleteAccount: Route(personal_data.delete, Access.PLAYER, Placement.HERE, Cost(50)),
        requests.Rename: Route(accounts.rename, Access.PLAYER, Placement.IDENTITY, Cost(50)),
        requests.Create: Route(seating.create, Access.PLAYER, Placement.NEW_RACE, Cost(10)),
        requests.Join: Route(seating.join, Access.PLAYER, Placement.NAMED_RACE, Cost(15, Urgency.ARRIVING)),
        requests.Ready: Route(seating.ready, Access.PLAYER, Placement.CURRENT_RACE, Cost(10, Urgency.RACING)),
        requests.Move: Route(seating.move, Access.PLAYER, Placement.CURRENT_RACE, MOVE_COST, timed=True),
        requests.Stop: Route(seating.stop, Access.PLAYER, Placement.CURRENT_RACE, Cost(40, Urgency.RACING)),
        requests.Leave: Route(leave, Access.ANYONE, Placement.LEAVE, Cost(30, Urgency.RACING)),
        requests.Rematch: Route(rematches.rematch, Access.PLAYER, Placement.CURRENT_RACE, Cost(20)),
        requests.SitOut: Route(hosting.sit_out, Access.PLAYER, Placement.CURRENT_RACE, Cost(10)),
        requests.Start: Route(hosting.start, Access.PLAYER, Placement.CURRENT_RACE, Cost(100)),
        requests.Configure: Route(hosting.configure, Access.PLAYER, Placement.CURRENT_RACE, Cost(10)),
        requests.AddBot: Route(hosting.add_bot, Access.PLAYER, Placement.CURRENT_RACE, Cost(20)),
        requests.Remove: Route(hosting.remove, Access.PLAYER, Placement.CURRENT_RACE, Cost(10)),
        requests.EndRound: Route(hosting.end_round, Access.PLAYER, Placement.CURRENT_RACE, Cost(100)),
        requests.HandOver: Route(hosting.hand_over, Access.PLAYER, Placement.CURRENT_RACE, Cost(10)),
        requests.EndNight: Route(hosting.end_night, Access.PLAYER, Placement.CURRENT_RACE, Cost(10)),
        requests.GetHint: Route(hints.hint, Access.PLAYER, Placement.CURRENT_RACE, Cost(10)),
        requests.Watch: Route(spectating.watch, Access.ANYONE, Placement.WATCHED_RACE, Cost(40)),
        requests.GetRaces: Route(lambda *_: spectating.public_races(), Access.ANYONE, Placement.HERE, Cost(5)),
        requests.Daily: Route(dailies.play, Access.PLAYER, Placement.DAILY, Cost(50)),
        requests.GetDay: Route(dailies.day, Access.ANYONE, Placement.HERE, Cost(20)),
        requests.Match: Route(matchmaker.seek, Access.PLAYER, Placement.MATCHMAKER, Cost(20)),
        requests.Ghost: Route(replays.ghost, Access.PLAYER, Placement.NEW_RACE, Cost(40)),
        requests.GetReplay: Route(replays.replay, Access.ANYONE, Placement.HERE, Cost(20)),
        requests.Analyse: Route(analyses.analyse, Access.PLAYER, Placement.HERE, Cost(20)),
        requests.CreateSeason: Route(seasons.create, Access.PLAYER, Placement.HERE, Cost(20)),
        requests.EditSeason: Route(seasons.edit, Access.PLAYER, Placement.HERE, Cost(50)),
        requests.GetSeason: Route(seasons.page, Access.ANYONE, Placement.HERE, Cost(50)),
        requests.GetSeasons: Route(seasons.listed, Access.ANYONE, Placement.HERE, Cost(20)),
        requests.OpenPractice: Route(practice.open, Access.ANYONE, Placement.HERE, Cost(20)),
        requests.PlayPractice: Route(practice.play, Access.ANYONE, Placement.HERE, Cost(10)),
        requests.GetPracticeHint: Route(practice.hint, Access.ANYONE, Placement.HERE, Cost(10)),
        requests.GetLesson: Route(practice.lesson, Access.ANYONE, Placement.HERE, Cost(5)),
        requests.GetPuzzle: Route(puzzle.puzzle, Access.ANYONE, Placement.HERE, Cost(5)),
        requests.GetPeople: Route(directory.people, Access.ANYONE, Placement.HERE, Cost(3)),
        requests.GetContacts: Route(directory.contacts, Access.PLAYER, Placement.HERE, Cost(30)),
        requests.SetContact: Route(directory.set_contact, Access.PLAYER, Placement.HERE, Cost(60)),
        requests.SendChallenge: Route(challenges.challenge, Access.PLAYER, Placement.NEW_RACE, Cost(40)),
        requests.Decline: Route(challenges.decline, Access.PLAYER, Placement.HERE, Cost(10)),
        requests.OpenChat: Route(chats.open, Access.PLAYER, Placement.CHAT, Cost(20)),
        requests.CloseChat: Route(chats.close, Access.PLAYER, Placement.CHAT, Cost(3, Urgency.RACING)),
        requests.Say: Route(chats.say, Access.PLAYER, Placement.CHAT, Cost(30)),
        requests.ReportLine: Route(chats.report, Access.PLAYER, Placement.HERE, Cost(30)),
        requests.GetGames: Route(lambda *_: games, Access.ANYONE, Placement.HERE, Cost(3)),
        requests.GetLeaderboard: Route(leaderboards.subscribe, Access.ANYONE, Placement.HERE, Cost(20)),
        requests.GetProfile: Route(leaderboards.profile, Access.ANYONE, Placement.HERE, Cost(20)),
        requests.Report: Route(reports.report, Access.PLAYER, Placement.HERE, Cost(20)),
        requests.GetCases: Route(moderators.cases, Access.MODERATOR, Placement.HERE, Cost(20)),
        requests.GetSuspects: Route(moderators.suspects, Access.MODERATOR, Placement.HERE, Cost(20)),
        requests.GetDossier: Route(moderators.dossier, Access.MODERATOR, Placement.HERE, Cost(20)),
        requests.GetActions: Route(moderators.actions, Access.MODERATOR, Placement.HERE, Cost(20)),
        requests.Moderate: Route(moderators.moderate, Access.MODERATOR, Placement.HERE, Cost(50)),
        requests.UndoAction: Route(moderators.undo, Access.MODERATOR, Placement.HERE, Cost(50)),
    }
