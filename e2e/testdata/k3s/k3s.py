#!/usr/bin/python3
"""A stand-in for k3s. It is not k3s, and has no kubelet.

It follows what k3s documents: the output of --version, the agent's flags as keys of
config.yaml, the forms of a token, retrying for ever, and telling systemd when it is ready.
It is stricter in refusing a key that it does not know, and worse in logging a rejected token.
Where a test has put containerd in BUNDLED, the agent starts that and imports its folder of images.
"""
import base64
import glob
import hashlib
import http.server
import ipaddress
import json
import os
import signal
import socket
import ssl
import subprocess
import sys
import time
import urllib.request

import yaml

VERSION = "@VERSION@"
BUNDLED = "/opt/lab/k3s"
CTR = [BUNDLED + "/bin/ctr", "--address", "/run/k3s/containerd/containerd.sock", "--namespace", "k8s.io"]
AGENT_FLAGS = {
    "server": str, "token": str, "node-name": str, "node-ip": str, "node-external-ip": str, "flannel-iface": str, "data-dir": str,
    "node-label": list, "node-taint": list, "kubelet-arg": list, "kube-proxy-arg": list, "with-node-id": bool, "selinux": bool,
}


def basic(password):
    return "Basic " + base64.b64encode(f"node:{password}".encode()).decode()


def read_config(path):
    with open(path) as file:
        config = yaml.safe_load(file)
    for key, value in config.items():
        if not isinstance(value, AGENT_FLAGS.get(key, ())):
            sys.exit(f"flag provided but not defined, or of another type: {key}")
    if any(arg.startswith("-") for arg in config.get("kubelet-arg", [])):
        sys.exit("a kubelet-arg is written without dashes")
    for address in filter(None, config.get("node-ip", "").split(",")):
        ipaddress.ip_address(address)
    if "flannel-iface" in config:
        socket.if_nametoindex(config["flannel-iface"])
    return config


def join(config):
    def request(path, context, **options):
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}), urllib.request.HTTPSHandler(context=context))
        return opener.open(urllib.request.Request(config["server"] + path, **options), timeout=5).read()

    ca = request("/cacerts", ssl._create_unverified_context())
    password = config["token"]
    if password.startswith("K10"):
        digest, credentials = password[3:].split("::")
        password = credentials.split(":")[-1]
        if digest != hashlib.sha256(ca).hexdigest():
            raise OSError("token CA hash does not match the Cluster CA certificate hash")
    node = {key: value for key, value in config.items() if key not in ("server", "token")}
    node.update(version=VERSION)
    request("/nodes", ssl.create_default_context(cadata=ca.decode()), data=json.dumps(node).encode(), headers={"Authorization": basic(password)})


def start_containerd():
    subprocess.Popen([BUNDLED + "/bin/containerd", "--config", BUNDLED + "/containerd.toml"], env={"PATH": f"{BUNDLED}/bin:{os.environ['PATH']}"})
    while subprocess.call([*CTR, "version"]) != 0:
        time.sleep(1)
    for archive in glob.glob("/var/lib/rancher/k3s/agent/images/*.tar.zst"):
        subprocess.check_call([*CTR, "images", "import", archive])


def agent(path):
    config = read_config(path)
    while True:
        try:
            join(config)
            break
        except OSError as error:
            print(f"Waiting to retrieve agent configuration with {config['token']}: {error}", flush=True)
            time.sleep(1)
    if os.path.exists(BUNDLED):
        start_containerd()
    socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM).sendto(b"READY=1", os.environ["NOTIFY_SOCKET"].replace("@", "\0", 1))
    signal.pause()


class Server(http.server.BaseHTTPRequestHandler):
    """Keeps what each node that joins says of itself in nodes/NAME."""

    def do_GET(self):
        with open("ca.crt", "rb") as file:
            self.answer(200 if self.path == "/cacerts" else 404, file.read())

    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        with open("token") as file:
            if self.headers["Authorization"] != basic(file.read().strip()):
                return self.answer(401)
        with open("nodes/" + json.loads(body)["node-name"], "wb") as file:
            file.write(body)
        self.answer(200)

    def answer(self, status, body=b""):
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)


def server():
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain("ca.crt", "ca.key")
    listener = http.server.ThreadingHTTPServer(("", 6443), Server)
    listener.socket = context.wrap_socket(listener.socket, server_side=True)
    listener.serve_forever()


match sys.argv[1:]:
    case ["--version"]:
        print(f"k3s version {VERSION} (00000000)\ngo version go1.24.0")
    case ["agent"]:
        agent("/etc/rancher/k3s/config.yaml")
    case ["agent", "--config" | "-c", path]:
        agent(path)
    case ["ctr", *arguments]:
        os.execv(CTR[0], [CTR[0], *arguments])
    case ["server"]:
        server()
    case _:
        sys.exit(f"the stand-in does not know {sys.argv[1:]}")
