"""Asks a real rust-analyzer to complete, follow and format a declaration.

Usage: check.py RUST_ANALYZER FOLDER, where FOLDER is for a scratch package and `cargo fsm` is installed.
"""

import json
import subprocess
import sys
from pathlib import Path
from typing import Any

REPOSITORY = Path(__file__).resolve().parents[2]

# Each case puts its own line in place of HERE.
SOURCE = """\
fsm_core::state_machine! {
    machine Lamp {
        events { Flick }
        state Dark { on Flick => Dark }
    }

    ATTRIBUTE
    pub machine Door(force: u32) {
        events { Open, Close, Lock(code: u32) }

        state Shut {
            on Open => Opened,
            on Lock => Locked,
            HERE
            after 1s => Opened,

            state Closed,
            state Locked { on Close => Closed }
        }
        state Opened { on Close => Closed }
    }
}
"""
STATES = {"Shut", "Closed", "Locked", "Opened"}
EVENTS = {"Open", "Close", "Lock"}
CONDITIONAL = "#[cfg_attr(unix, derive(Debug))]"

# `^` is the cursor.
COMPLETIONS = [
    ("on Close => ^", STATES),
    ("on Close => ^,", STATES),
    ("on Close => Lo^", STATES),
    ("on Close => Opened^,", STATES),
    ("on Close => push ^,", STATES),
    ("on Close => match force { 0 => Opened, _ => ^ }", STATES),
    ("initial ^,", STATES),
    ("when in Locked | ^ => Opened,", STATES),
    ("on ^", EVENTS),
    ("on Cl^", EVENTS),
    ("on ^ => Opened,", EVENTS),
    ("on Close | ^ => Opened,", EVENTS),
    ("on Close^ => Opened,", EVENTS),
    ("on Close raise ^", EVENTS),
    ("on Close raise O^ => Opened,", EVENTS),
    ("on Close do {} raise ^ => Opened,", EVENTS),
    ("defer ^,", EVENTS),
]
DECLARATIONS = [
    ("on Close => Ope^ned,", "state ^Opened"),
    ("on Close => Sh^ut,", "state ^Shut"),
    ("on Close => history Sh^ut,", "state ^Shut"),
    ("initial Clo^sed,", "state ^Closed"),
    ("on Clo^se => Opened,", "Open, ^Close"),
    ("on Close raise Op^en,", "{ ^Open, Close"),
    ("defer Clo^se,", "Open, ^Close"),
]


class Server:
    def __init__(self, program: str, folder: Path) -> None:
        self.process = subprocess.Popen([program], cwd=folder, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.document = {"uri": (folder / "src/lib.rs").as_uri()}
        self.count = 0
        options = {
            "checkOnSave": False,
            "cachePriming": {"enable": False},
            "rustfmt": {"overrideCommand": ["cargo", "fsm", "fmt", "--stdin"]},
        }
        abilities = {"experimental": {"serverStatusNotification": True}, "textDocument": {"diagnostic": {}}}
        self.ask("initialize", rootUri=folder.as_uri(), capabilities=abilities, initializationOptions=options)
        self.send(method="initialized", params={})
        while not self.receive().get("params", {}).get("quiescent"):
            pass
        opened = {**self.document, "languageId": "rust", "version": 0, "text": ""}
        self.send(method="textDocument/didOpen", params={"textDocument": opened})

    def send(self, **message: Any) -> None:
        assert self.process.stdin
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def receive(self) -> Any:
        assert self.process.stdout
        length = int(self.process.stdout.readline().split(b":")[1])
        self.process.stdout.readline()
        return json.loads(self.process.stdout.read(length))

    def ask(self, method: str, **params: Any) -> Any:
        self.count += 1
        self.send(id=self.count, method=method, params=params)
        while (reply := self.receive()).get("id") != self.count or "method" in reply:
            pass
        # The server drops a request if it loads something meanwhile.
        if reply.get("error", {}).get("code") in (-32801, -32802):
            return self.ask(method, **params)
        assert "error" not in reply, reply
        return reply["result"]

    def ask_about(self, text: str, method: str, **params: Any) -> Any:
        self.count += 1
        document = {**self.document, "version": self.count}
        change = {"textDocument": document, "contentChanges": [{"text": text.replace("^", "")}]}
        self.send(method="textDocument/didChange", params=change)
        return self.ask(f"textDocument/{method}", textDocument=self.document, position=cursor(text), **params)


def cursor(text: str) -> dict[str, int]:
    lines = text.partition("^")[0].split("\n")
    return {"line": len(lines) - 1, "character": len(lines[-1])}


def source(line: str, attribute: str = "#[derive(Debug)]") -> str:
    return SOURCE.replace("HERE", line).replace("ATTRIBUTE", attribute)


def check(server: Server) -> list[tuple[str, object, object]]:
    """Each case, with what was found and what should have been."""
    results: list[tuple[str, object, object]] = []

    def complete(text: str) -> set[str]:
        items = (server.ask_about(text, "completion") or {}).get("items", [])
        return {item.get("filterText", item["label"]) for item in items}

    for line, names in COMPLETIONS:
        results.append((line, complete(source(line)), names))
    for line, names in [("on Close => ^,", STATES), ("on Cl^", EVENTS)]:
        results.append((f"{line} with a cfg", complete(source(line, CONDITIONAL)), names))
    results.append(("Rust in a guard", "pow" in complete(source("on Close if force.^ => Opened,")), True))

    for line, declaration in DECLARATIONS:
        found = server.ask_about(source(line), "definition")
        marked = source(line.replace("^", "")).replace(declaration.replace("^", ""), declaration)
        results.append((line, [place["range"]["start"] for place in found], [cursor(marked)]))

    exported = "fsm_core::state_machine! { #[fsm(export)] pub machine Bolt { state Drawn { after 1s => Drawn } } }\n"
    host = source("on Close => ^,").replace("state Closed,", "state Closed { use Bolt }")
    results.append(("a used machine", complete(exported + host), STATES | {"Drawn"}))

    disabled = "#[cfg(any())] on Absent => Missing, on Close => match force { #[cfg(any())] 0 => Missing, _ => Opened }"
    complaints = server.ask_about(source(disabled), "diagnostic")["items"]
    results.append(("a valid machine", [it["message"] for it in complaints if it["severity"] < 3], []))

    options = {"tabSize": 4, "insertSpaces": True}
    edits = server.ask_about(source("on  Close => Opened,"), "formatting", options=options)
    results.append(("formatting", {edit["range"]["start"]["line"] for edit in edits or []}, {13}))
    return results


def main() -> int:
    folder = Path(sys.argv[2]).resolve()
    (folder / "src").mkdir(parents=True, exist_ok=True)
    (folder / "src/lib.rs").write_text(source(""))
    dependency = f"fsm-core = {{ path = {json.dumps(str(REPOSITORY / 'fsm-core'))} }}"
    manifest = f'[package]\nname = "door"\nedition = "2024"\n[dependencies]\n{dependency}\n[workspace]\n'
    (folder / "Cargo.toml").write_text(manifest)
    subprocess.run(["cargo", "check", "--quiet"], cwd=folder, check=True)
    server = Server(sys.argv[1], folder)
    try:
        results = check(server)
    finally:
        server.process.kill()
    failures = [(case, found, wanted) for case, found, wanted in results if found != wanted]
    for case, found, wanted in failures:
        print(f"error: {case}\n  found  {found}\n  wanted {wanted}")
    print(f"{len(results) - len(failures)} of {len(results)} cases passed")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
