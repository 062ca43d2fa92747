"""The single edits of a converted site's files that change its policy.

Which those are is decided here from the files alone, before verify runs. An edit is left out only
where the files show that no job can meet it. Any other that changes nothing counts as missed.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

MEMBERS = {"ann": "bio", "bob": "bio", "cy": "geo", "dee": "geo"}
GROUPS = sorted(set(MEMBERS.values()))
LIMIT = r"\b((?:Grp|Max)\w+=(?:\w+=)?)(\d+)(?![\d:-])"


@dataclass(frozen=True)
class Edit:
    file: str
    line: int
    kind: str
    before: str
    after: str
    names: tuple[str, ...]  # of which a report must name one; none if the edit is to the whole site


@dataclass
class Line:
    file: str
    number: int
    text: str

    def edit(self, kind: str, pattern: str, text: str, *names: str) -> Iterator[Edit]:
        after = re.sub(pattern, text, self.text, count=1)
        if after != self.text:
            yield Edit(self.file, self.number, kind, self.text, after, names)

    def get(self, key: str) -> str:
        found = re.search(rf"(?:^|\s){key}=(\S+)", self.text)
        return found[1] if found else ""

    def put(self, key: str, value: object, *names: str) -> Iterator[Edit]:
        pattern = rf"(^|\s){key}=\S+" if self.get(key) else "()$"
        yield from self.edit(key, pattern, f" {key}={value}", *names)


def hosts(hostlist: str) -> list[str]:
    names = []
    for prefix, spans in re.findall(r"([^,\[]+)(?:\[([^\]]*)\])?", hostlist):
        for low, high in re.findall(r"(\d+)(?:-(\d+))?", spans):
            names += [f"{prefix}{at}" for at in range(int(low), int(high or low) + 1)]
        names += [] if spans else [prefix]
    return names


def minutes(time: str) -> int:
    days, _, clock = time.rpartition("-")
    hours, rest = clock.split(":")[:2]
    return (int(days or 0) * 24 + int(hours)) * 60 + int(rest)


def nudged(value: int, reach: float) -> list[int]:
    """A little less and a little more, unless jobs cannot come to either value."""
    step = max(1, value // 4)
    return [new for new in (value - step, value + step) if new > 0 and min(new, value) < reach]


def with_members(name: str) -> list[str]:
    return [name, *(user for user, group in MEMBERS.items() if group == name)]


class Site:
    """The files as a test cluster has installed them, with no Include left."""

    def __init__(self, etc: Path) -> None:
        self.etc = etc
        self.conf = self.lines("slurm.conf")
        self.nodes = {name: it for it in self.conf for name in hosts(it.get("NodeName"))}
        self.table = self.lines("job_submit.lua", "-- BEGIN SITE TABLE", "-- END SITE TABLE")
        self.accounts = self.lines("sacctmgr.sh", "# The site.")
        named = {it.get("PartitionName"): it for it in self.conf}
        self.partitions = {name: it for name, it in named.items() if name not in ("", "DEFAULT")}

    def lines(self, file: str, start: str = "", end: str = "\0") -> list[Line]:
        path = self.etc / file
        texts = path.read_text().splitlines() if path.exists() else []
        first = next((at for at, it in enumerate(texts) if it.startswith(start)), len(texts))
        last = next((at for at, it in enumerate(texts) if it.startswith(end)), len(texts))
        return [Line(file, at, texts[at]) for at in range(first, last)]

    def entries(self) -> Iterator[tuple[list[str], Line]]:
        """The lines of the Lua table, each with the keys that lead to it."""
        path: list[str] = []
        for line in self.table:
            if found := re.match(r'( +)(?:\["(.*?)"\]|(\w+)) = ', line.text):
                path[len(found[1]) // 2 - 1 :] = [found[2] or found[3]]
                yield list(path), line

    def rules(self, queue: str) -> str:
        return " ".join(it.text for path, it in self.entries() if path[:2] == ["queues", queue])

    def running(self) -> list[str]:
        """The queues in which jobs run."""
        return [
            name
            for name, line in self.partitions.items()
            if line.get("State") in ("", "UP") and "routes =" not in self.rules(name)
        ]

    def nodes_of(self, queue: str = "") -> list[str]:
        listed = self.partitions[queue].get("Nodes") if queue else "ALL"
        return list(self.nodes) if listed == "ALL" else hosts(listed)

    def reach(self, measure: str, queue: str = "") -> float:
        """The most that the jobs of a queue, or of the site, can hold."""
        nodes = [self.nodes[name] for name in self.nodes_of(queue)]
        if re.search(r"(?i)submit|queued|accrue|mins|minutes", measure):
            return float("inf")
        if re.search("(?i)node", measure):
            return len(nodes)
        key = "RealMemory" if "mem" in measure else "CPUs"
        return sum(int(it.get(key)) for it in nodes)

    def reach_of(self, measure: str, queue: str, one_user: bool) -> float:
        """For one user's jobs it is less, where all users have one limit on CPUs."""
        lines = " ".join(it.text for it in self.accounts if "GrpTRES=" in it.text)
        every = re.search(r"every user GrpTRES=\S*?\bcpu=(\d+)", lines)
        if every and one_user and "cpu" in measure and "modify user" not in lines:
            return min(self.reach(measure, queue), int(every[1]))
        return self.reach(measure, queue)

    def uses_default_memory(self) -> bool:
        """Whether the cluster's default holds in a queue of all its nodes."""
        return any(
            self.partitions[it].get("Nodes") == "ALL"
            and "DefMem" not in self.partitions[it].text
            and not re.search("memory_per_(node|cpu)", self.rules(it))
            for it in self.running()
        )

    def binds(self, queue: str) -> bool:
        """Whether its jobs can come to a limit of its QOS."""
        lines = " ".join(it.text for it in self.accounts if f" part_{queue} set " in it.text)
        return any(int(most) < self.reach(key, queue) for key, most in re.findall(LIMIT, lines))

    def matters(self, party: str) -> bool:
        """Whether a QOS or a project brings a limit, points or a reservation."""
        named = (
            path[:3] in (["parties", "qos", party], ["parties", "project", party])
            or (path[0] in ("counters", "reservations") and f'"{party}"' in line.text)
            for path, line in self.entries()
        )
        return any(named) or any(f" {party} set " in it.text for it in self.accounts)

    def edits(self) -> list[Edit]:
        parts = (cluster_edits, node_edits, queue_edits, table_edits, account_edits, other_edits)
        return [edit for part in parts for edit in part(self)]


def cluster_edits(site: Site) -> Iterator[Edit]:
    factors = {site.partitions[it].get("PriorityJobFactor") for it in site.running()}
    has_points = any("priority = " in it.text for it in site.table)
    for line in site.conf:
        for name, count in re.findall(r"(\w+):(\d+)", line.get("Licenses")):
            for new in nudged(int(count), site.reach(name.rpartition("_")[2])):
                yield from line.edit("Licenses", rf"\b{name}:\d+", f"{name}:{new}")
        if tasks := re.search(r"max_array_tasks=(\d+)", line.text):
            for new in nudged(int(tasks[1]), float("inf")):
                yield from line.edit("max_array_tasks", tasks[0], f"max_array_tasks={new}")
        if len(factors) > 1 and line.get("PriorityWeightPartition"):
            yield from line.put("PriorityWeightPartition", 0)
        if line.get("PriorityWeightAge") and (len(factors) > 1 or has_points):
            yield from line.put("PriorityWeightAge", 0)
        if line.text.startswith("DefMemPerCPU=") and site.uses_default_memory():
            yield from line.put("DefMemPerCPU", int(line.get("DefMemPerCPU")) * 2)
        queue = line.get("QOS").removeprefix("part_")
        if line.get("PartitionName") == "DEFAULT" and queue in site.running():
            yield from line.put("QOS", "normal", queue) if site.binds(queue) else []
        if line.get("PriorityWeightFairshare"):
            yield from line.put("PriorityWeightFairshare", 0)
        yield from line.edit("PriorityWeightTRES", r"^(PriorityWeightTRES=CPU=)\d+", r"\g<1>0")


def node_edits(site: Site) -> Iterator[Edit]:
    for line in site.conf:
        if names := hosts(line.get("NodeName")):
            yield from line.put("CPUs", int(line.get("CPUs")) - 1, *names)
            yield from line.put("RealMemory", int(line.get("RealMemory")) * 3 // 4, *names)
            own = r"(Features=\S*?)\b(std|fat|acc)\b"
            yield from line.edit("Features", own, r"\1other", *names)


def queue_edits(site: Site) -> Iterator[Edit]:
    running = site.running()
    for name in running:
        line, nodes, rules = site.partitions[name], site.nodes_of(name), site.rules(name)
        yield from line.put("State", "DOWN", name)
        longest, usual = (line.get(key) for key in ("MaxTime", "DefaultTime"))
        for new in nudged(minutes(longest), float("inf")) if longest else [15]:
            yield from line.put("MaxTime", new, name)
        if "defaults = " not in rules or "minutes" not in rules.partition("defaults = ")[2]:
            yield from line.put("DefaultTime", minutes(usual) * 3 // 4 if usual else 45, name)
        most = int(line.get("MaxNodes") or len(nodes))
        for new in nudged(most, len(nodes)):
            yield from line.put("MaxNodes", new, name)
        if len(nodes) > 1:
            yield from line.put("Nodes", ",".join(nodes[1:]), name)
        if len(nodes) < len(site.nodes):
            yield from line.put("Nodes", "ALL", name)
        if line.get("AllowGroups") or "users = " not in rules:
            others = [it for it in GROUPS if it != line.get("AllowGroups")]
            yield from line.put("AllowGroups", others[0], name)
        for key in ("DefMemPerCPU", "DefMemPerNode"):
            if line.get(key):
                yield from line.put(key, int(line.get(key)) * 2, name)
        for key in ("PriorityTier", "PriorityJobFactor"):
            rivals = [int(site.partitions[it].get(key) or 0) for it in running if it != name]
            if line.get(key) and rivals:
                is_top = int(line.get(key)) > max(rivals)
                yield from line.put(key, min(rivals) if is_top else max(rivals) + 100, name)
        if line.get("PreemptMode") not in ("", "OFF"):
            yield from line.put("PreemptMode", "OFF", name)


def table_edits(site: Site) -> Iterator[Edit]:
    running = site.running()
    for path, line in site.entries():
        key = path[-1]
        if path[0] == "queues" and len(path) == 3:
            if path[1] in running or key == "routes":
                yield from queue_rule_edits(site, path[1], key, line)
        elif key == "default_queues":
            yield from line.edit(key, r'("\w+"), ("\w+")', r"\2, \1")
        elif path[0] == "parties" and len(path) == 3:
            names = with_members(key) if key != "*" else []
            if path[1] != "queue" or key in running:
                yield from party_edits(site, line, names)
        elif path[0] == "counters" and len(path) == 2:
            count = re.search(rf"\b{key}:(\d+)", " ".join(it.text for it in site.conf))
            if count and int(count[1]) < site.reach(key.rpartition("_")[2]):
                yield from line.edit("counters", r"\[.*", "")
        elif path[0] == "reservations" and len(path) == 2:
            yield from line.edit("reservations", r"\[.*", "")


def queue_rule_edits(site: Site, queue: str, key: str, line: Line) -> Iterator[Edit]:
    listed = re.findall(r'"(\w+)"', line.text.partition("--")[0])
    if key in ("users", "denied_users", "groups", "job_groups"):
        others = [it for it in (GROUPS if "groups" in key else MEMBERS) if it not in listed]
        yield from line.edit(key, r'"\w+"', f'"{(others or ["nobody"])[0]}"', queue)
    elif key == "routes":
        if listed[0] in site.running() and len(listed) > 1:
            yield from line.edit(key, r'"\w+", ', "", queue)
    elif key in ("routed_only", "batch_only", "interactive_only", "no_exclusive"):
        yield from line.edit(key, "= true", "= false", queue)
    elif key in ("min", "max", "defaults") or key.startswith("max_queued"):
        for measure, value in re.findall(r"(\w+) = (\d+)", line.text):
            for new in nudged(int(value), site.reach_of(measure, queue, one_user=key == "max")):
                kind = key if measure == key else f"{key}.{measure}"
                yield from line.edit(kind, rf"\b{measure} = \d+", f"{measure} = {new}", queue)
        yield from line.edit("defaults.gres", r'gres = "[^"]*"', "gres = nil", queue)


def party_edits(site: Site, line: Line, names: list[str]) -> Iterator[Edit]:
    if points := re.search(r"priority = (-?\d+)", line.text):
        # From above all others to below them, or the other way.
        new = -100_000 if int(points[1]) > 0 else 100_000
        if names:
            yield from line.edit("priority", points[0], f"priority = {new}", *names)
    for key, party in re.findall(r'(qos|project|may_use) = (?:{ )?"(\w+)"', line.text):
        if site.matters(party):
            yield from line.edit(key, rf'{key} = (?:{{.*?}}|"\w+")', f"{key} = nil", *names)


def account_edits(site: Site) -> Iterator[Edit]:
    for line in site.accounts:
        holder = re.match(r"acct modify \w+ (\S+) set |every (?:user|account) ()", line.text)
        if not holder:
            continue
        name = (holder[1] or "root").removeprefix("part_")
        queue = name if name in site.partitions else ""
        if queue and queue not in site.running():
            continue
        names = [] if name in ("root", "normal") else with_members(name)
        for key, value in re.findall(LIMIT, line.text):
            reach = site.reach_of(key, queue, one_user="MaxTRESPerUser" in key)
            for new in [*nudged(int(value), reach), *([-1] if int(value) < reach else [])]:
                yield from line.edit(key.split("=")[0], rf"\b{key}\d+", f"{key}{new}", *names)
        if wall := line.get("MaxWall"):
            limits = [site.partitions[it].get("MaxTime") for it in site.running()]
            new = minutes(wall) * 3 // 4
            if any(not it or minutes(it) > new for it in limits):
                yield from line.put("MaxWall", new, *names)
        if line.get("Preempt"):
            yield from line.put("Preempt", "")
        if line.get("Fairshare").isdigit() and names:
            yield from line.put("Fairshare", 1 if line.get("Fairshare") != "1" else 999, *names)


def other_edits(site: Site) -> Iterator[Edit]:
    for line in site.lines("gres.conf"):
        yield from line.edit("File", r"\[0-1\]", "0", *hosts(line.get("NodeName")))
    for line in site.lines("scontrol.sh", "# The site."):
        if names := hosts(line.get("Nodes")):
            yield from line.edit("reserve", r"^reserve .*", "", *names)
            yield from line.edit("Duration", r"Duration=(\d\d:\S+)", "Duration=05:00:00", *names)
            yield from line.edit("Flags", ",WEEKDAY", ",DAILY", *names)
            other = next(it for it in reversed(site.nodes) if it not in names)
            yield from line.put("Nodes", other, *names, other)
