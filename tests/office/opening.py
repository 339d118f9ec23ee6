"""LibreOffice, to open exported files with."""

import subprocess

from tests.programs import need


def convert(folder, files, kind, *options):
    """Save the files, have LibreOffice convert them, and return the paths of the results by name."""
    for name, content in files.items():
        (folder / name).write_bytes(content)
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    command = [need("soffice"), profile, "--headless", *options, "--convert-to", kind, *files]
    subprocess.run(command, cwd=folder, check=True, capture_output=True, timeout=300)
    return {name: (folder / name).with_suffix(f".{kind.partition(':')[0]}") for name in files}
