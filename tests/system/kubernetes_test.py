"""A real API server, on loopback, judges the DaemonSet. Its programs come from conda-forge, by micromamba."""

import json
import socket
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

from system_root import PROJECT, ROOTS

PROGRAMS = ROOTS / "kubernetes/bin"
MANIFEST = PROJECT / "packaging/daemonset.yaml"


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


class DaemonSet(unittest.TestCase):
    def serve(self, program, *words):
        log = self.enterContext((self.folder / f"{program}.log").open("w"))
        server = subprocess.Popen([PROGRAMS / program, *words], cwd=self.folder, stdout=log, stderr=log)
        self.addCleanup(server.wait)
        self.addCleanup(server.kill)
        return server

    def kubectl(self, *words, **options):
        return subprocess.run([PROGRAMS / "kubectl", f"--server=https://127.0.0.1:{self.port}", "--token=secret",
                               "--certificate-authority=certificates/apiserver.crt", *words], cwd=self.folder,
                              env={"HOME": self.folder}, capture_output=True, text=True, **options)

    def setUp(self):
        if not PROGRAMS.exists():
            subprocess.run(["micromamba", "create", "-qy", "-p", PROGRAMS.parent, "-c", "conda-forge", "etcd",
                            "kubernetes-server", "kubernetes-client"], check=True)
        self.folder, self.port = Path(self.enterContext(tempfile.TemporaryDirectory())), free_port()
        (self.folder / "tokens").write_text("secret,tester,1,system:masters\n")
        subprocess.run(["openssl", "genrsa", "-out", self.folder / "key"], check=True, capture_output=True)
        store, peer = (f"http://127.0.0.1:{free_port()}" for _ in range(2))
        self.serve("etcd", f"--listen-client-urls={store}", f"--advertise-client-urls={store}",
                   f"--listen-peer-urls={peer}")
        server = self.serve("kube-apiserver", f"--etcd-servers={store}", "--bind-address=127.0.0.1",
                            "--advertise-address=127.0.0.1", "--endpoint-reconciler-type=none",
                            f"--secure-port={self.port}", "--cert-dir=certificates", "--token-auth-file=tokens",
                            "--service-account-key-file=key", "--service-account-signing-key-file=key",
                            "--service-account-issuer=tester", "--allow-privileged")
        deadline = time.monotonic() + 120
        while self.kubectl("get", "namespace", "kube-system").returncode != 0:
            if server.poll() is not None or time.monotonic() > deadline:
                self.fail((self.folder / "kube-apiserver.log").read_text()[-2000:])
            time.sleep(0.5)

    def test_the_server_accepts_it_and_refuses_a_misspelt_one(self):
        create = ["create", "--validate=strict", "--warnings-as-errors", "--output=json", "--filename=-"]
        misspelt = self.kubectl(*create, input=MANIFEST.read_text().replace("privileged:", "priviledged:"))
        self.assertIn("unknown field", misspelt.stderr)
        done = self.kubectl(*create, input=MANIFEST.read_text())
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        (container,) = json.loads(done.stdout)["spec"]["template"]["spec"]["containers"]
        self.assertEqual(container["securityContext"], {"privileged": True})


if __name__ == "__main__":
    unittest.main()
