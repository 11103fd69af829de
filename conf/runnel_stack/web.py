"""The web servers. Each gets a minimal main file around the snippets that operators deploy."""

import http.client
import os
import pwd
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from .process import Server, program

CONF = Path(__file__).resolve().parent.parent
PACKAGED_SOCKET = "/run/runnel/runnel.sock"


@dataclass
class Mount:
    """Where a web server offers Runnel, and how it reaches it."""

    port: int
    path: str  # Of base_url, decoded, without a final slash.
    listen: str
    binary: Path
    config: Path


class WebServer(Server):
    spawns_workers = False

    def __init__(self, directory: Path, mount: Mount) -> None:
        super().__init__("web", directory, f"127.0.0.1:{mount.port}")
        self.mount = mount
        self.home = directory / "web"
        self.home.mkdir(exist_ok=True)

    def write(self, name: str, text: str) -> Path:
        (self.home / name).write_text(text)
        return self.home / name

    def local_names(self) -> dict[str, str]:
        """What to put in place of the packaged paths in a snippet."""
        raise NotImplementedError

    def snippet(self, name: str) -> Path:
        text = (CONF / name).read_text()
        for packaged, local in self.local_names().items():
            text = text.replace(packaged, local)
        return self.write(Path(name).name, text)

    def by_socket(self, unix: str, tcp: str) -> str:
        return unix if self.mount.listen.startswith("/") else tcp

    def is_ready(self) -> bool:
        connection = http.client.HTTPConnection(str(self.address), timeout=30)
        try:
            connection.request("GET", quote(f"{self.mount.path}/healthz"))
            return connection.getresponse().status < 500
        finally:
            connection.close()


class Nginx(WebServer):
    # More for the main file: in the http block, and in the server block.
    http_extra = ""
    server_extra = ""
    workers = "auto"

    def local_names(self) -> dict[str, str]:
        listen = self.mount.listen
        return {f"unix:{PACKAGED_SOCKET}": self.by_socket(f"unix:{listen}", listen)}

    def command(self) -> list[str | Path]:
        main = self.write("nginx.conf", f"""\
daemon off;
{"user root;" if os.geteuid() == 0 else ""}
pid nginx.pid;
error_log stderr;
worker_processes {self.workers};
events {{ worker_connections 16384; }}
http {{
    access_log off;
    keepalive_requests 1000000;
    client_body_temp_path body;
    fastcgi_temp_path fastcgi;
    proxy_temp_path proxy;
    scgi_temp_path scgi;
    uwsgi_temp_path uwsgi;
    include {self.snippet("nginx/runnel-upstream.conf")};
    {self.http_extra}
    server {{
        listen {self.address} backlog=4096;
        location ^~ "{self.mount.path}/" {{ include {self.snippet("nginx/runnel.conf")}; }}
        {self.server_extra}
    }}
}}
""")
        return [program("nginx"), "-e", "stderr", "-p", self.home, "-c", main]


class Lighttpd(WebServer):
    def local_names(self) -> dict[str, str]:
        host, _, port = self.mount.listen.rpartition(":")
        return {f'"socket" => "{PACKAGED_SOCKET}"': self.by_socket(
            f'"socket" => "{self.mount.listen}"', f'"host" => "{host}", "port" => {port}')}

    def command(self) -> list[str | Path]:
        # The parse options and the denied endings are Debian's, which the snippet has to live with.
        main = self.write("lighttpd.conf", f"""\
server.modules = ("mod_access", "mod_fastcgi")
server.bind = "127.0.0.1"
server.port = {self.mount.port}
server.document-root = "{self.home}/htdocs"
server.upload-dirs = ("{self.home}")
server.http-parseopts = ("url-normalize-required" => "enable", "url-ctrls-reject" => "enable",
                         "url-path-2f-decode" => "enable", "url-path-dotseg-remove" => "enable")
url.access-deny = ("~", ".inc")
$HTTP["url"] =^ "{self.mount.path}/" {{
    include "{self.snippet("lighttpd/runnel.conf")}"
}}
""")
        return [program("lighttpd"), "-D", "-f", main]


class Apache(WebServer):
    modules: tuple[str, ...] = ("mpm_event", "authz_core", "alias")
    snippet_name: str

    def privileges(self) -> list[str]:
        """Apache will not serve as root, yet the stack may lie where only root can go."""
        if os.geteuid() != 0:
            return []
        nobody = pwd.getpwnam("nobody")
        return [f"--reuid={nobody.pw_uid}", f"--regid={nobody.pw_gid}", "--clear-groups",
                "--inh-caps=+dac_override", "--ambient-caps=+dac_override"]

    def global_lines(self) -> str:
        return ""

    def command(self) -> list[str | Path]:
        modules = "\n".join(f"LoadModule {name}_module /usr/lib/apache2/modules/mod_{name}.so"
                            for name in self.modules)
        (self.home / "htdocs").mkdir(exist_ok=True)
        (self.home / "apache.pid").unlink(missing_ok=True)
        main = self.write("apache.conf", f"""\
{modules}
ServerName 127.0.0.1
Listen {self.address}
DefaultRuntimeDir {self.home}
PidFile apache.pid
ErrorLog {self.log_file}
DocumentRoot htdocs
MaxKeepAliveRequests 0
{self.global_lines()}
<Directory />
    Require all denied
</Directory>
<VirtualHost *>
    Define runnel_path "{self.mount.path or "/"}"
    Include {self.snippet(self.snippet_name)}
</VirtualHost>
""")
        return [program("apache2"), "-D", "FOREGROUND", "-d", self.home, "-f", main]


class ApacheFcgid(Apache):
    modules = (*Apache.modules, "fcgid")
    snippet_name = "apache/runnel-fcgid.conf"
    spawns_workers = True

    def local_names(self) -> dict[str, str]:
        binary = self.home / "runnel"
        binary.unlink(missing_ok=True)
        binary.symlink_to(self.mount.binary)
        return {"/usr/bin/runnel": str(binary), "/etc/runnel/runnel.conf": str(self.mount.config)}

    def global_lines(self) -> str:
        return f"FcgidIPCDir {self.home}/fcgid\nFcgidProcessTableFile {self.home}/fcgid.table"


class ApacheProxy(Apache):
    modules = (*Apache.modules, "proxy", "proxy_fcgi")
    snippet_name = "apache/runnel-proxy.conf"

    def local_names(self) -> dict[str, str]:
        listen = self.mount.listen
        return {f"unix:{PACKAGED_SOCKET}|fcgi://runnel":
                self.by_socket(f"unix:{listen}|fcgi://runnel", f"fcgi://{listen}")}


WEB_SERVERS: dict[str, type[WebServer]] = {
    "nginx": Nginx,
    "apache": ApacheFcgid,
    "apache-proxy": ApacheProxy,
    "lighttpd": Lighttpd,
}
