"""The files in deploy/ and monitoring/, checked by whatever can check them without a container engine."""

import re
import shlex
import shutil
import subprocess
import sys

import kubernetes_validate
import pytest
import typer
import yaml

from support.cluster import ROOT
from support.programs import require
from syscomb.cli.commands import engine_run, lm_serve, serve, topics_create, worker

COMPOSE = yaml.safe_load((ROOT / "deploy/compose.yaml").read_text())
KUBERNETES = ROOT / "deploy/kubernetes"
RESOURCES = [
    resource
    for name in [*yaml.safe_load((KUBERNETES / "kustomization.yaml").read_text())["resources"], "fused.yaml"]
    for resource in yaml.safe_load_all((KUBERNETES / name).read_text())
]


def command(function):
    app = typer.Typer()
    app.command()(function)
    return typer.main.get_command(app)


COMMANDS = {
    "worker": command(worker.worker),
    "topics create": command(topics_create.create),
    "lm serve": command(lm_serve.serve),
    "serve": command(serve.serve),
    "engine run": command(engine_run.run),
}


def test_the_containers_run_commands_and_set_variables_that_exist():
    lines = [service["command"] for service in COMPOSE["services"].values() if service["image"] == "syscomb"]
    pods = [resource["spec"]["template"]["spec"] for resource in RESOURCES if "template" in resource["spec"]]
    lines += [pod["containers"][0]["args"] for pod in pods]
    assert len(lines) == 18
    for line in (line if isinstance(line, str) else shlex.join(line) for line in lines):
        (name,) = filter(line.startswith, COMMANDS)
        COMMANDS[name].make_context(name, shlex.split(line.removeprefix(name)))
    known = {option.envvar for entry in COMMANDS.values() for option in entry.params}
    texts = [(ROOT / "deploy/Dockerfile").read_text(), (KUBERNETES / "kustomization.yaml").read_text()]
    assert {*COMPOSE["x-syscomb"]["environment"], *re.findall(r"(SYSCOMB_\w+)=", " ".join(texts))} <= known


def test_keda_watches_the_group_and_the_topic_of_the_stage_that_it_scales():
    deployments = {entry["metadata"]["name"]: entry for entry in RESOURCES if entry["kind"] == "Deployment"}
    scaled = [entry["spec"] for entry in RESOURCES if entry["kind"] == "ScaledObject"]
    assert scaled
    for spec in scaled:
        pod = deployments[spec["scaleTargetRef"]["name"]]["spec"]["template"]
        _, stage, _, lane = pod["spec"]["containers"][0]["args"]
        stage = stage.replace("all", "combine")
        assert pod["metadata"]["labels"]["autoscaled"]
        trigger, start = spec["triggers"][0]["metadata"], "syscomb.job-" if lane == "job" else "syscomb."
        assert ".svc.cluster.local:" in trigger["bootstrapServers"]  # KEDA runs in another namespace
        assert trigger["consumerGroup"] == start + stage
        assert trigger["topic"] == start + {"combine": "segments", "finish": "candidates"}[stage]


def test_the_image_is_built_once_and_with_zlib():
    assert [name for name, service in COMPOSE["services"].items() if "build" in service] == ["topics"]
    assert "zlib1g-dev" in (ROOT / "deploy/Dockerfile").read_text()


def test_the_manifests_meet_the_kubernetes_schemas():
    patch = yaml.safe_load((KUBERNETES / "server.patch.yaml").read_text())
    for resource in [*RESOURCES, patch | {"spec": {**patch["spec"], "selector": {}}}]:
        if resource["kind"] != "ScaledObject":  # KEDA's own
            kubernetes_validate.validate(resource, "1.33", strict=True)


@pytest.mark.skipif(not shutil.which("docker-compose"), reason="needs docker-compose on the PATH")
def test_compose_accepts_its_file():
    subprocess.run(
        ["docker-compose", "-f", ROOT / "deploy/compose.yaml", "--profile", "lm", "--profile", "http", "config", "-q"],
        check=True,
    )


def test_every_alert_is_tested_and_has_a_remedy():
    require("promtool")
    subprocess.run(["promtool", "check", "config", ROOT / "monitoring/prometheus.yml"], check=True)
    subprocess.run(["promtool", "test", "rules", ROOT / "monitoring/alerts.test.yml"], check=True)
    alerts = set(re.findall(r"alert: (\w+)", (ROOT / "monitoring/alerts.yml").read_text()))
    assert alerts == set(re.findall(r"alertname: (\w+)", (ROOT / "monitoring/alerts.test.yml").read_text()))
    assert alerts == set(re.findall(r"Syscomb[A-Z]\w+", (ROOT / "monitoring/README.md").read_text()))


def test_local_kafka_runs_a_command_and_returns_its_status():
    require("java", "mvn")
    script = f"{shlex.quote(sys.executable)} -m syscomb topics create && exit 7"
    done = subprocess.run([ROOT / "deploy/local-kafka", "sh", "-c", script], capture_output=True, text=True)
    assert done.returncode == 7 and "created syscomb.requests" in done.stderr
