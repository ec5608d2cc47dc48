"""Asks dnf's own library what an empty system needs for some packages.

It reads a question as JSON, prints the answer, and opens no connection. dnf.go
has the types of both. It runs on Python 3.6, which Enterprise Linux 8 has.
"""

import json
import os
import re
import sys
from typing import Any, Dict, List, Optional, Set

import dnf
import dnf.const
import dnf.exceptions
import dnf.subject
import hawkey

Json = Dict[str, Any]
# dnf has no type annotations.
Package = Any
Query = Any


class Stuck(Exception):
    """dnf's refusal to install some wants."""


def open_base(question: Json) -> dnf.Base:
    """Loads the repositories, and none of this machine's settings or packages."""
    root = question["Root"]
    os.makedirs(root, exist_ok=True)
    dnf.const.TMPDIR = root  # Otherwise each user gets a folder in /var/tmp.
    base = dnf.Base()
    conf = base.conf
    conf.installroot = root
    conf.cachedir = conf.system_cachedir = os.path.join(root, "cache")
    conf.persistdir = conf.logdir = root
    conf.protected_packages = []
    conf.arch = question["Arch"]
    conf.releasever = question["Release"] or "0"
    if question["ModulePlatform"]:
        conf.module_platform_id = question["ModulePlatform"]
    if hasattr(conf, "optional_metadata_types"):
        conf.optional_metadata_types = ["filelists"]
    for given in question["Repositories"]:
        repo = dnf.repo.Repo(given["ID"], conf)
        repo.baseurl = ["file://" + given["Folder"]]
        repo.skip_if_unavailable = False
        for name, value in (given["Settings"] or {}).items():
            repo.set_or_append_opt_value(name, value)
        base.repos.add(repo)
    base.fill_sack(load_system_repo=False)
    return base


def conditional_part(requirement: str) -> Optional[str]:
    """Returns A of "(A if B)"."""
    depth = 0
    for at, character in enumerate(requirement):
        depth += {"(": 1, ")": -1}.get(character, 0)
        if depth == 1 and requirement.startswith(" if ", at):
            return requirement[1:at]
    return None


class Solver:
    """Gathers the packages for batches of wants, with few versions of each."""

    def __init__(self, base: dnf.Base, keep: List[Json]) -> None:
        self.base = base
        self.offered = base.sack.query().available().apply()
        self.chosen: Set[Package] = set()
        self.lacks: List[int] = []
        self.kept: Set[Package] = set()
        for pin in keep:
            named = self.offered.filter(name=pin["Name"], arch=pin["Arch"])
            same = [p for p in named if p.evr == pin["Version"]]
            exact = [p for p in same if p.returnIdSum()[1] in pin["Digest"]]
            self.kept.update(exact or same)

    def query(self, packages: Set[Package]) -> Query:
        return self.offered.filter(pkg=list(packages))

    def matches(self, want: Json, among: Query) -> Query:
        if want["File"]:
            return self.offered.filter(reponame=want["File"])
        if want["Provides"]:
            return among.filter(provides=hawkey.Reldep(self.base.sack, want["Spec"]))
        subject = dnf.subject.Subject(want["Spec"])
        solution = subject.get_best_solution(self.base.sack, query=among)
        return solution["query"].filter(arch__neq=["src", "nosrc"])

    def visible(self, batch: Json) -> Query:
        """Returns what the batch's repositories offer, less what it excludes."""
        visible = self.offered.filter(reponame=batch["Repositories"])
        for pattern in batch["Exclude"] or []:
            subject = dnf.subject.Subject(pattern)
            visible = visible.difference(
                subject.get_best_query(self.base.sack, with_provides=False)
            )
        return visible

    def attempt(self, batch: Json, wants: List[Json], visible: Query) -> Set[Package]:
        base, hidden = self.base, self.offered.difference(visible).apply()
        base.reset(goal=True)
        base.conf.install_weak_deps, base.conf.best = batch["Weak"], batch["Best"]
        base.sack.add_excludes(hidden)
        try:
            for want in wants:
                if want["File"]:
                    base.package_install(self.matches(want, visible)[0], strict=True)
                elif want["Provides"]:
                    choice = dnf.selector.Selector(base.sack)
                    choice.set(pkg=self.matches(want, visible))
                    base.goal.install(select=choice)
                else:
                    base.install(want["Spec"], strict=True)
            base.resolve()
            return set(base.transaction.install_set)
        except dnf.exceptions.Error as error:
            raise Stuck(str(error)) from error
        finally:
            base.sack.remove_excludes(hidden)

    def install(self, batch: Json, wants: List[Json]) -> None:
        """Prefers what is kept or chosen already, and gives up what is in the way."""
        visible = self.visible(batch)
        preferred = self.kept | self.chosen
        for want in wants:
            matches = self.matches(want, visible)
            if want["File"] or not self.kept.intersection(matches):
                names = {p.name for p in matches}
                preferred = {p for p in preferred if p.name not in names}
            if want["File"]:
                visible = visible.union(matches)
        while True:
            others = visible.filter(name=[p.name for p in preferred])
            allowed = visible.difference(others).union(self.query(preferred))
            try:
                self.chosen |= self.attempt(batch, wants, allowed.apply())
                return
            except Stuck as stuck:
                if not preferred:
                    raise
                # dnf names packages as NAME-VERSION-RELEASE.ARCH.
                words = re.findall(r"(\S+)-[^-\s]+-[^-\s]+\.\w+", str(stuck))
                rest = {p for p in preferred if p.name not in words}
                preferred = rest if rest != preferred else set()

    def solve(self, batch: Json) -> Optional[Json]:
        """Returns the want that cannot be installed, if there is one."""
        visible, wants = self.visible(batch), []
        for want in batch["Wants"]:
            if self.matches(want, visible):
                wants.append(want)
            else:
                self.lacks.append(want["Index"])
        try:
            self.install(batch, wants)
        except Stuck:
            # They may exclude each other, and the node takes only one.
            for want in wants:
                try:
                    self.install(batch, [want])
                except Stuck as stuck:
                    return {"Index": want["Index"], "Report": str(stuck)}
        return None

    def add_conditionals(self, batch: Json, done: Set[Package]) -> None:
        """Adds what packages need only on hosts that have more, such as SELinux."""
        while self.chosen - done:
            package = min(self.chosen - done)
            done.add(package)
            for requirement in map(str, package.requires):
                part = requirement.startswith("(") and conditional_part(requirement)
                want = {"Spec": part, "File": "", "Provides": True}
                if not part or self.matches(want, self.query(self.chosen)):
                    continue
                try:
                    if self.matches(want, self.visible(batch)):
                        self.install(batch, [want])
                except Stuck:
                    pass  # A host that needs it could not have it with a network.


def describe(package: Package) -> Json:
    kind, digest = package.returnIdSum()
    return {
        "Name": package.name,
        "Version": package.evr,
        "Arch": package.arch,
        "Repository": package.reponame,
        "Location": package.location,
        "Base": package.baseurl or "",
        "Checksum": {"Type": kind, "Hex": digest},
    }


def answer(question: Json) -> Json:
    with open_base(question) as base:
        solver = Solver(base, question["Keep"] or [])
        done: Set[Package] = set()
        for batch in question["Batches"]:
            stuck = solver.solve(batch)
            if stuck:
                return {"Stuck": stuck}
            solver.add_conditionals(batch, done)
        packages = [describe(p) for p in sorted(solver.chosen)]
        return {"Packages": packages, "Lacks": solver.lacks}


if __name__ == "__main__":
    try:
        json.dump(answer(json.load(sys.stdin)), sys.stdout)
    except dnf.exceptions.Error as failure:
        sys.exit(str(failure))
