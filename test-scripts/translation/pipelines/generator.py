"""Draws small pipelines. Each job writes down what it was given, and what it waited for."""

import random
import re
from dataclasses import dataclass, field
from pathlib import Path

# What Slurm holds for the job, whoever submitted it. Backfill turns no limit into a year.
ASK_SLURM = """#!/bin/sh
scontrol show job "$SLURM_JOB_ID" | grep -oE '(TimeLimit|Partition|NumCPUs)=[^ ]*' |
    sed s/365-00:00:00/UNLIMITED/ | sort -u | xargs
"""
CHILD = """import os
print("child", os.environ.get("{index}", "none"), os.environ.get("{tasks}"))
"""
NAMES = {
    "qsub": {"index": "PBS_ARRAYID", "tasks": "PBS_NP", "marker": "#PBS"},
    "bsub": {"index": "LSB_JOBINDEX", "tasks": "LSB_DJOB_NUMPROC", "marker": "#BSUB"},
}
VARIABLES = {
    "qsub": "PBS_NP PBS_NUM_PPN PBS_QUEUE PBS_JOBNAME PBS_JOBID PBS_O_WORKDIR PBS_ARRAYID".split(),
    "bsub": "LSB_DJOB_NUMPROC LSB_QUEUE LSB_JOBNAME LSB_JOBID LSB_JOBINDEX LS_SUBCWD".split(),
}


@dataclass
class Submitted:
    name: str
    variable: str
    is_array: bool
    fails: bool


@dataclass
class Pipeline:
    """Options are written with <<value>> round what may be put into a variable."""

    seed: int
    draw: random.Random
    command: str
    is_csh: bool
    files: dict[str, str] = field(default_factory=dict)
    lines: list[str] = field(default_factory=list)
    submitted: list[Submitted] = field(default_factory=list)
    reusable: list[str] = field(default_factory=list)
    assigned: int = 0

    def chance(self, odds: float) -> bool:
        return self.draw.random() < odds

    def assign(self, value: str) -> str:
        self.assigned += 1
        name = f"v{self.assigned}"
        hidden = not self.is_csh and re.fullmatch(r"[\w:]+", value) and self.chance(0.3)
        text = f"$(echo {value})" if hidden else f'"{value}"'
        self.lines.append(f"set {name} = {text}" if self.is_csh else f"{name}={text}")
        return "${" + name + "}"

    def filled(self, option: str, odds: float) -> str:
        return re.sub(
            "<<(.*?)>>", lambda m: self.assign(m[1]) if self.chance(odds) else m[1], option
        )

    def in_variable(self, directive: str) -> str:
        """The line that takes its place. One that no other job needs may stay unset."""
        self.assigned += 1
        is_needed = re.search(" -[NJtoWw]", directive)
        condition = self.draw.choice(["", "true && "] + ([] if is_needed else ["false && "]))
        quoted = directive.replace('"', '\\"')
        self.lines.append(f'{condition}line{self.assigned}="{quoted}"')
        return f"$line{self.assigned}"

    def options(self, tag: str) -> list[str]:
        pick = self.draw.choice
        count = pick("1234")
        if self.command == "qsub":
            kinds = [
                [f"-l nodes=1:ppn=<<{count}>>", f"-l nodes=<<2>>:ppn=<<{count}>>"],
                ["-l mem=<<2>>gb", "-l mem=<<600mb>>", "-l pmem=<<100>>mb"],
                ["-l walltime=<<00:07:00>>", "-l walltime=<<9:30>>", "-l walltime=<<2>>:00:00"],
                ["-q <<long>>", "-q batch"],
                ["-j oe", f"-e <<{tag}.err>>", "-j eo"],
                [f"-o <<{tag}.out>>", "-o <<logs>>", "-o logs/", f"-o logs/<<{tag}>>.log"],
                ["-v A=<<one>>", "-v A=two,B=<<3>>", "-V", "-v LEAK"],
            ]
        else:
            kinds = [
                [f"-n <<{count}>>", f"-n <<{count}>> -R span[hosts=1]"]
                + ["-n <<4>> -R span[ptile=2]"],
                ["-R rusage[mem=<<200>>MB]", "-R rusage[mem=<<1>>GB]"],
                ["-W <<7>>", "-W <<1:30>>", "-W <<2>>:00"],
                ["-q <<long>>", "-q batch"],
                [f"-e <<{tag}.%J.err>>", f"-eo {tag}.%I.err"],
            ]
        chosen = [pick(kind) for kind in kinds if self.chance(0.45)]
        return [re.sub(r"-R (\S+)", r'-R "\1"', option) for option in chosen]

    def body(self, tag: str, is_csh: bool, fails: bool) -> list[str]:
        names = self.draw.sample(VARIABLES[self.command], 3) + ["A", "B", "LEAK"]
        if is_csh:
            names = [name for name in names if re.match("PBS_(?!ARRAY)|LS", name)]
        home = "$PBS_O_WORKDIR" if self.command == "qsub" else "$LS_SUBCWD"
        lines = ["pwd"] if self.chance(0.5) else []
        lines += [f"cd {home}", 'echo "' + " ".join(f"{n}=${n}" for n in names) + '"']
        hosts = "$PBS_NODEFILE" if self.command == "qsub" else "$LSB_DJOB_HOSTFILE"
        extras = [f"wc -l < {hosts}", "python3 child.py", "./ask-slurm", "srun true && echo srun"]
        extras += [] if is_csh else ['echo "arguments: $# $*"', "echo oops >&2"]
        lines += [line for line in extras if self.chance(0.3)]
        return lines + ["sleep 1", f"touch {tag}.done"] + (["exit 3"] if fails else [])

    def dependency(self, tag: str) -> tuple[list[str], list[str]]:
        """The options, and the line by which the job shows that it waited."""
        if not self.submitted or self.chance(0.3):
            return [], []
        parent = self.draw.choice(self.submitted)
        proof = [f"ls {parent.name}.done"]
        if self.command == "qsub":
            kind = self.draw.choice(["afterany", "afternotok" if parent.fails else "afterok"])
            kind += "array" if parent.is_array else ""
            whole = [f"-W depend={kind}:${parent.variable}"]
            if self.is_csh or self.chance(0.6):
                return whole, proof
            self.lines.append(f"list_{tag}=$list_{tag}:${parent.variable}")
            return [f"-W depend={kind}$list_{tag}"], proof
        state = self.draw.choice(["ended", "exit" if parent.fails else "done"])
        targets = [parent.name, parent.name + "*"]
        targets += [] if self.is_csh else ["$" + parent.variable]
        return [f'-w "{state}({self.draw.choice(targets)})"'], proof

    def on_call(self, options: list[str]) -> str:
        words = [self.filled(option, 0.4) for option in options]
        plain = [word for word in words if '"' not in word and "depend" not in word]
        if words and self.lines[0] == "#!/bin/bash" and self.chance(0.2):
            self.assigned += 1
            self.lines.append(f"list{self.assigned}=({words[0]})")
            self.lines += [f"true && list{self.assigned}+=({word})" for word in words[1:2]]
            return " ".join([f'"${{list{self.assigned}[@]}}"', *words[2:]])
        if plain and not self.is_csh and self.chance(0.15):
            word = self.draw.choice(plain)
            return " ".join(f"${{HOME:+{each}}}" if each == word else each for each in words)
        if plain and self.chance(0.25):
            held = self.draw.sample(plain, min(2, len(plain)))
            words = [word for word in words if word not in held] + [self.assign(" ".join(held))]
        return " ".join(words)

    def add_job(self, number: int) -> None:
        tag = f"s{self.seed}j{number}x"
        is_pbs = self.command == "qsub"
        ways = ["file", "file", "again", "input", "document", "quoted", "pipe", "pieces"]
        ways += ["group", "variable", "printer", "wrapper", "evaluated", "launched"]
        ways += ["template", "bare", "function", "python"] + ([] if is_pbs else ["command"] * 2)
        way = self.draw.choice(["file", "again", "input", "bare"] if self.is_csh else ways)
        way = "file" if way == "again" and not self.reusable else way
        is_array = self.chance(0.25)
        fails = not is_array and way != "again" and self.chance(0.15)
        is_csh = way in ("file", "input") and self.chance(0.25)
        waits, proof = self.dependency(tag)
        body = self.body(tag, is_csh, fails)
        body[-3 if fails else -2 : 0] = proof

        if is_pbs:
            own = [f"-N <<{tag}>>"] + (["-t 1-<<2>>"] if is_array else [])
        else:
            own = [f'-J "<<{tag}>>[1-<<2>>]"' if is_array else f"-J <<{tag}>>"]
            own.append(self.draw.choice([f"-o <<{tag}.%I.out>>", "-o <<logs>>", f"-oo {tag}.%I.o"]))
        has_header = way not in ("bare", "pipe", "command")
        in_header = self.options("h" + tag) if has_header else []
        moved = [option for option in own if has_header and way != "again" and self.chance(0.4)]
        on_call = [option for option in own if option not in moved] + self.options(tag) + waits
        if is_pbs and way in ("file", "bare") and self.chance(0.25):
            on_call.append('-F "first <<second>>"')
        if self.chance(0.12) and not any("logs/" in option for option in in_header + on_call):
            on_call.append("-d $PWD/sub" if is_pbs else "-cwd $PWD/sub")
            body = [line for line in body if not re.match(r"\./|python|ls ", line)]
            body = [line.replace("touch ", "touch ../") for line in body]
        odds = 0.5 if way in ("document", "pieces", "group", "variable", "printer") else 0
        marker = NAMES[self.command]["marker"]
        header = [f"{marker} {self.filled(option, odds)}" for option in in_header + moved]
        if way == "document":
            header += [f"{marker} {option}" for option in waits]
            on_call = [option for option in on_call if option not in waits]
            header = [self.in_variable(line) if self.chance(0.4) else line for line in header]
        script = ["#!/bin/tcsh -f" if is_csh else "#!/bin/bash", *header, *body]
        if way in ("bare", "document", "quoted") and self.chance(0.5):
            del script[0]
        start = f"{self.command} {self.on_call(on_call)}"
        call = self.deliver(way, tag, start, script, len(header))
        if way == "again":
            self.lines.append(call)
            return
        self.capture(f"id{number}", call)
        self.submitted.append(Submitted(tag, f"id{number}", is_array, fails))

    def deliver(self, way: str, tag: str, call: str, script: list[str], header: int) -> str:
        given = "" if self.command == "qsub" else "< "
        text = "\n".join(script) + "\n"
        body = [line for line in script if not line.startswith("#")]
        escaped = [x if x.startswith(("#", "$line")) else x.replace("$", "\\$") for x in script]
        if way == "again":
            return f"{call} {given}{self.draw.choice(self.reusable)}.sh"
        if way in ("document", "quoted"):
            indent = "\t" if self.chance(0.3) else ""
            lines = "".join(f"{indent}{x}\n" for x in (escaped if way == "document" else script))
            return f"{call} <<-{'EOF' if way == 'document' else repr('EOF')}\n{lines}EOF\n"
        if way == "pipe":
            return f"echo '{'; '.join(body)}' | {call}"
        if way == "command":
            return f"{call} '{'; '.join(body)}'"
        if way == "pieces":
            certain = self.draw.randint(min(1, header), header)
            self.lines += [f"cat > {tag}.job <<EOF", *script[: certain + 1], "EOF"]
            for line in script[certain + 1 : header + 1]:
                test = "true" if re.search(" -[NJtoWw]", line) or self.chance(0.5) else "false"
                self.lines += [f"if {test}; then cat >> {tag}.job <<EOF", line, "EOF", "fi"]
            self.lines += [f"echo '{line}' >> {tag}.job" for line in body]
            return f"{call} {given}{tag}.job"
        if way == "group":
            opening, closing = self.draw.choice([("{", "}"), (" (", ")")])
            printers = ["cat <<EOF", *script[: header + 1], "EOF", *(f"echo '{x}'" for x in body)]
            if self.chance(0.4):
                printers[: header + 3] = [formatted(line) for line in script[: header + 1]]
            group = "\n".join([opening, *printers, closing])
            if self.chance(0.5):
                return f"{group} | {call}"
            self.lines.append(f"{group} > {tag}.job")
            return f"{call} {given}{tag}.job"
        if way == "variable":
            document = "\n".join(["<<EOF", *escaped, "EOF"])
            forms = [f"{tag}=$(cat {document}\n)", f"read -r -d '' {tag} {document}"]
            forms = forms if self.lines[0] == "#!/bin/bash" else forms[:1]
            self.lines.append(self.draw.choice(forms))
            return self.draw.choice([f'echo "${tag}" | {call}', f'printf %s "${tag}" | {call}'])
        if way == "printer":
            self.lines += [f"print_{tag}() {{", "cat <<EOF", *escaped, "EOF", "}"]
            if self.chance(0.5):
                return f"print_{tag} | {call}"
            self.lines.append(f"print_{tag} > {tag}.job")
            return f"{call} {given}{tag}.job"
        if way == "template":
            self.files[f"{tag}.in"] = text.replace("-q long", "-q @QUEUE@")
            self.lines.append(f"sed 's/@QUEUE@/long/; s/ppn=2/ppn=3/' {tag}.in > {tag}.job")
            return f"{call} {given}{tag}.job"
        self.files[f"{tag}.sh"] = text
        if way == "function":
            self.lines.append(f'submit_{tag}() {{ {call} {given}"$1"; }}')
            return f"submit_{tag} {tag}.sh"
        if way == "wrapper":
            starts = [m.start() for m in re.finditer(r" -[a-zA-Z]+ |$", call.split("${HOME")[0])]
            cut = self.draw.choice(starts)
            self.lines.append(f'submit_{tag}() {{ {call[:cut]} "$@"; }}')
            return f"submit_{tag} {call[cut:]} {given}{tag}.sh"
        if way == "evaluated":
            return self.evaluated(tag, f"{call} {given}{tag}.sh")
        if way == "launched":
            self.lines.append('run() { echo "+ $*" >&2; "$@"; }')
            launcher = self.draw.choice(["run", "env C=1", "timeout 500", "nice"])
            return f"{launcher} {call} {given}{tag}.sh"
        if way == "python":
            self.files[f"{tag}.py"] = (
                f"import subprocess, sys\nsubprocess.run(['{self.command}'] + sys.argv[1:],"
                f" stdin=open('{tag}.sh'))\n"
            )
            return call.replace(self.command, f"python3 {tag}.py", 1)
        if "exit 3" not in text and not re.search(r"(?m)^(ls |#\w+ -[NJt])|\.\./", text):
            self.reusable.append(tag)
        return f"{call} {'< ' if way == 'input' else given}{tag}.sh"

    def evaluated(self, tag: str, call: str) -> str:
        """The call as text, which the script then runs."""
        late = f"'{call}'"
        early = '"' + call.replace('"', '\\"') + '"'
        if "[@]" in call or self.chance(0.15):
            return f"eval {late}"
        if self.chance(0.4):
            return self.draw.choice([f"eval {early}", f"sh -c {early}", f"echo {early} | sh"])
        self.lines += [f"text_{tag}={early}", f'echo "$text_{tag}"']
        is_plain = not re.search('["<]', call)
        return f"$text_{tag}" if is_plain and self.chance(0.5) else f'eval "$text_{tag}"'

    def capture(self, variable: str, call: str) -> None:
        if self.is_csh:
            self.lines.append(f"set {variable} = `{call}`" if self.command == "qsub" else call)
            return
        self.lines.append(f"{variable}=$({call})")
        if self.command == "bsub":
            self.lines.append(f"{variable}=$(echo \"${variable}\" | sed 's/Job <//; s/>.*//')")

    def add_child_job(self) -> None:
        """A job that submits another, which must get none of its size, memory or index."""
        tag = f"s{self.seed}"
        is_pbs = self.command == "qsub"
        marker = NAMES[self.command]["marker"]
        submit = self.command if is_pbs else self.command + " <"
        for name, last in ("inner", ""), ("outer", f"{submit} inner.sh"):
            own = [f"-N {name}{tag}", "-V"] if is_pbs else [f"-J {name}{tag}", f"-o {name}.%I.out"]
            if last and self.chance(0.5):
                own.append("-t 1" if is_pbs else f"-J {name}{tag}[1]")
            header = [f"{marker} {self.filled(o, 0)}" for o in self.options(name) + own]
            # The old commands start Java in the job, which needs more than 100 MB.
            header = [line.replace("pmem=100", "pmem=900") if last else line for line in header]
            body = self.body(name, False, False) + ["srun true && echo srun", last]
            self.files[f"{name}.sh"] = "\n".join(["#!/bin/bash", *header, *body, ""])
        self.lines.append(f"{submit} outer.sh")

    def add_poll(self) -> None:
        job = self.draw.choice(self.submitted)
        if self.command == "qsub" and not job.is_array:
            tests = [
                f"qstat ${job.variable} 2>/dev/null | grep -q ' [QRHE] '",
                f"qstat -f ${job.variable} | grep -q 'job_state = [^C]'",
            ]
        elif self.command == "bsub":
            tests = [
                f"bjobs -w 2>/dev/null | grep -q {job.name}",
                f"bjobs ${job.variable} | grep -qE 'PEND|RUN'",
                f"bjobs -J {job.name} 2>/dev/null | grep -q JOBID",
            ]
        else:
            return
        self.lines.append(f"while {self.draw.choice(tests)}; do sleep 1; done")
        self.lines.append(f"ls {job.name}.done > seen")


def formatted(line: str) -> str:
    """A call of printf that prints the line, with its variables for arguments."""
    variable = r"\$\{?\w+}?"
    arguments = "".join(f' "{each}"' for each in re.findall(variable, line))
    return "printf '" + re.sub(variable, "%s", line.replace("%", "%%")) + "\\n'" + arguments


def write(seed: int, tree: Path) -> None:
    draw = random.Random(seed)
    pipeline = Pipeline(seed, draw, draw.choice(["qsub", "bsub"]), draw.random() < 0.15)
    shell = "/bin/csh -f" if pipeline.is_csh else draw.choice(["/bin/bash", "/bin/sh"])
    pipeline.lines += [f"#!{shell}", "mkdir -p logs sub"]
    for number in range(draw.randint(1, 3)):
        pipeline.add_job(number)
    if pipeline.chance(0.15):
        pipeline.add_child_job()
    if pipeline.submitted and not pipeline.is_csh and pipeline.chance(0.25):
        pipeline.add_poll()
    files = pipeline.files | {
        "drive": "\n".join(pipeline.lines) + "\n",
        "ask-slurm": ASK_SLURM,
    }
    if any("child.py" in text for text in files.values()):
        files["child.py"] = CHILD.format(**NAMES[pipeline.command])
    tree.mkdir(parents=True)
    for name, text in files.items():
        (tree / name).write_text(text)
        (tree / name).chmod(0o755)
