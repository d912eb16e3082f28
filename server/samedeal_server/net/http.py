"""The HTTP side: the page, health, metrics and the read-only API."""

from functools import partial
from http import HTTPStatus
from typing import Final, TypeVar
from urllib.parse import parse_qsl, quote, unquote

import msgspec
import structlog
from prometheus_client import CONTENT_TYPE_LATEST
from websockets.datastructures import Headers
from websockets.http11 import Request

from samedeal_protocol import requests
from samedeal_protocol.errors import BadInput, ErrorCode, Refused
from samedeal_protocol.messages import Error
from samedeal_protocol.text import explain, printable
from samedeal_server.api.admission import Admission
from samedeal_server.api.route import Cost
from samedeal_server.config import Config
from samedeal_server.engine.describe import describe_games
from samedeal_server.features.accounts import Accounts
from samedeal_server.features.daily import Dailies
from samedeal_server.features.leaderboards import Leaderboards
from samedeal_server.features.publishing.exports import Exports
from samedeal_server.features.replays import Replays
from samedeal_server.features.seasons import SeasonTables
from samedeal_server.features.spectating import Spectating
from samedeal_server.features.tournaments.browsing import TournamentBrowsing
from samedeal_server.net import addresses, static
from samedeal_server.net.replies import Reply, plain
from samedeal_server.runtime.health import FAILED, UNAVAILABLE, StorageHealth
from samedeal_server.runtime.metrics import Metrics
from samedeal_server.runtime.rate_limits import RateLimits
from samedeal_server.runtime.sessions import Sponsor

R = TypeVar("R", bound=requests.Request)

_PATH_BYTES: Final = 8_192
_ORIGINS_LOGGED: Final = 20  # Anyone can make up more.
_STATUS: Final[dict[str, HTTPStatus]] = {
    ErrorCode.BAD_MESSAGE: HTTPStatus.BAD_REQUEST,
    ErrorCode.BAD_KEY: HTTPStatus.UNAUTHORIZED,
    ErrorCode.NOT_ALLOWED: HTTPStatus.FORBIDDEN,
    ErrorCode.NO_SUCH_RACE: HTTPStatus.NOT_FOUND,
    ErrorCode.NO_SUCH_PLAYER: HTTPStatus.NOT_FOUND,
    ErrorCode.NO_SUCH_SEASON: HTTPStatus.NOT_FOUND,
    ErrorCode.NO_SUCH_TOURNAMENT: HTTPStatus.NOT_FOUND,
    ErrorCode.TOO_MANY: HTTPStatus.TOO_MANY_REQUESTS,
    ErrorCode.UNAVAILABLE: HTTPStatus.SERVICE_UNAVAILABLE,
}
_COSTS: Final = {"api": Cost(20), "metrics": Cost(40), "qr.svg": Cost(100)}
_FILE_COST: Final = Cost(0)  # A first visit fetches dozens, and each is a look-up in a table. They only take turns.

log = structlog.get_logger()


class HttpRoutes:
    """Answers HTTP requests, and says whether one may become a websocket."""

    def __init__(
        self,
        config: Config,
        accounts: Accounts,
        dailies: Dailies,
        spectating: Spectating,
        replays: Replays,
        leaderboards: Leaderboards,
        tournaments: TournamentBrowsing,
        seasons: SeasonTables,
        exports: Exports,
        admission: Admission,
        health: StorageHealth,
        rate_limits: RateLimits,
        metrics: Metrics,
    ) -> None:
        self._accounts, self._dailies, self._spectating, self._replays = accounts, dailies, spectating, replays
        self._leaderboards, self._health, self._rate_limits, self._metrics = leaderboards, health, rate_limits, metrics
        self._admission, self._tournaments = admission, tournaments
        self._seasons, self._exports, self._public_url = seasons, exports, config.public_url
        self.proxies = addresses.parse_networks(config.trusted_proxy)
        self._origins = [origin.lower().rstrip("/") for origin in config.origin]
        self.turn_for_socket = admission.turn_for_socket
        self._origins_logged: set[str] = set()

    def count(self, request: Request, address: str) -> None:
        # A first visit fetches dozens of static files, and each is only a look-up.
        if request.path.partition("?")[0] == "/ws":
            self._rate_limits.handshakes.spend(address)
        elif not request.path.startswith(("/healthz", "/static/")):
            self._rate_limits.http_requests.spend(address)

    def refuse_websocket(self, request: Request) -> Reply | None:
        if self._health.fault:
            return plain(HTTPStatus.SERVICE_UNAVAILABLE, UNAVAILABLE)
        if not addresses.origin_is_allowed(request.headers, self._origins):
            self._log_refused_origin(request.headers)
            return plain(HTTPStatus.FORBIDDEN, "pages from that origin may not connect here")
        return None

    async def answer(self, request: Request, address: str) -> Reply:
        if request.method not in ("GET", "HEAD"):
            return plain(HTTPStatus.METHOD_NOT_ALLOWED, "only GET and HEAD are served")
        if len(request.path) > _PATH_BYTES:
            return plain(HTTPStatus.REQUEST_URI_TOO_LONG, f"a path and its query hold at most {_PATH_BYTES} bytes")
        try:
            return await self._route(request, address)
        except Refused as refusal:
            error = Error(refusal.code, refusal.message)
        except BadInput as bad:
            error = Error(ErrorCode.BAD_MESSAGE, str(bad))
        except Exception:
            log.exception("an HTTP request failed")
            error = Error(ErrorCode.SERVER_ERROR, FAILED)
        self._metrics.refusals.labels(error.code).inc()
        return Reply(_STATUS.get(error.code, HTTPStatus.INTERNAL_SERVER_ERROR), msgspec.json.encode(error))

    def _log_refused_origin(self, headers: Headers) -> None:
        """A browser does not tell the page why its socket was refused, so the operator must be told."""
        origin, host = (printable(" ".join(headers.get_all(name))[:100]) for name in ("Origin", "Host"))
        if origin not in self._origins_logged and len(self._origins_logged) < _ORIGINS_LOGGED:
            self._origins_logged.add(origin)
            log.warning(
                "a page was refused, because its origin is not this host. If it is yours, have the proxy pass on "
                "the Host header (nginx: proxy_set_header Host $http_host), or name it with --origin",
                origin=origin,
                host=host,
            )

    async def _route(self, request: Request, address: str) -> Reply:
        path, _, query = request.path.partition("?")
        parts = [unquote(part) for part in path.strip("/").split("/")]
        if parts == ["healthz"]:
            fault = self._health.fault
            return (
                plain(HTTPStatus.SERVICE_UNAVAILABLE, f"cannot save: {fault}") if fault else plain(HTTPStatus.OK, "ok")
            )
        cost = _COSTS.get(parts[0], _FILE_COST)
        return await self._admission.run_http(
            Sponsor(address), cost, partial(self._find, request, parts, query, address)
        )

    async def _find(self, request: Request, parts: list[str], query: str, address: str) -> Reply:
        if parts[0] in ("api", "metrics"):
            self._accounts.require_key(_bearer(request.headers), address)
        elif page := static.page(request.path, request.headers):
            return page
        if parts == ["metrics"]:
            return Reply(HTTPStatus.OK, self._metrics.text(), CONTENT_TYPE_LATEST)
        if parts[0] == "api" and (file := await self._exports.file(Sponsor(address), parts[1:], self._site(request))):
            saving = {"Content-Disposition": f'attachment; filename="{file.name}"'}
            return Reply(HTTPStatus.OK, file.content, file.content_type, saving)
        if parts[0] == "api" and (found := await self._look_up(parts[1:], dict(parse_qsl(query)), address)):
            return Reply(HTTPStatus.OK, msgspec.json.encode(found))
        return plain(HTTPStatus.NOT_FOUND, "there is no such page")

    def _site(self, request: Request) -> str:
        host = quote("".join(request.headers.get_all("Host")[:1]), safe=":[]", errors="replace")
        return (self._public_url or f"http://{host}").rstrip("/")

    async def _look_up(
        self, parts: list[str], query: dict[str, str], address: str
    ) -> msgspec.Struct | msgspec.Raw | None:
        match parts:
            case ["games"]:
                return describe_games()
            case ["races"]:
                return self._spectating.public_races()
            case ["races", race]:
                return await self._replays.record(Sponsor(address), race)
            case ["daily", game]:
                return await self._dailies.day(Sponsor(address), _request(requests.GetDay, query, game=game))
            case ["leaderboards", game, board]:
                return await self._leaderboards.page(
                    Sponsor(address), _request(requests.GetLeaderboard, query, game=game, board=board)
                )
            case ["tournaments"]:
                return await self._tournaments.listing(Sponsor(address))
            case ["tournaments", tournament]:
                return await self._tournaments.whole_as_json(Sponsor(address), tournament)
            case ["tournaments", tournament, "rounds", number]:
                asked = _request(requests.GetRoundResults, query, tournament=tournament, round=number)
                return await self._tournaments.round_results(Sponsor(address), asked)
            case ["seasons"]:
                return await self._seasons.listed(Sponsor(address), requests.GetSeasons())
            case ["seasons", season]:
                return await self._seasons.page(Sponsor(address), _request(requests.GetSeason, query, season=season))
            case ["players", player]:
                return await self._leaderboards.profile(
                    Sponsor(address), _request(requests.GetProfile, query, player=player)
                )
        return None


def _request(kind: type[R], query: dict[str, str], **from_path: str) -> R:
    try:
        return msgspec.convert(query | from_path, kind, strict=False)
    except msgspec.ValidationError as error:
        raise BadInput(explain(error)) from None


def _bearer(headers: Headers) -> str | None:
    for value in headers.get_all("Authorization"):
        scheme, _, key = value.partition(" ")
        if scheme.lower() == "bearer":
            return key.encode("latin-1").decode(errors="replace").strip()  # `websockets` reads headers as Latin-1.
    return None
