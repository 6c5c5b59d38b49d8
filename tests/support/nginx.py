"""A real nginx of the tests' own."""

from tests.support.cluster import background
from tests.support.programs import program


def nginx(folder, site):
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    paths = "".join(f"{kind}_temp_path {kind};" for kind in kinds)
    main = "daemon off; master_process off; pid pid; events {}"
    (folder / "nginx.conf").write_text(f"{main} http {{ access_log off; {paths} {site} }}")
    return background([program("nginx"), "-p", folder, "-c", "nginx.conf", "-e", "stderr"], folder)
