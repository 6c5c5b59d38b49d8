"""Make files, and send them to a study."""

import csv
import io
import json
import zipfile

import openpyxl

from tests.support.lab import ok


def workbook(rows, prepare=lambda sheet: None, **other_sheets):
    book = openpyxl.Workbook()
    for title, lines in {**other_sheets, "Results": rows}.items():
        sheet = book.create_sheet(title)
        for line in lines:
            sheet.append(line)
    prepare(sheet)
    output = io.BytesIO()
    book.save(output)
    return output.getvalue()


def repacked(file, change):
    output = io.BytesIO()
    with (
        zipfile.ZipFile(io.BytesIO(file)) as source,
        zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED) as target,
    ):
        for name in source.namelist():
            target.writestr(name, change(source.read(name)))
    return output.getvalue()


def as_csv(rows, separator=","):
    output = io.StringIO()
    csv.writer(output, delimiter=separator).writerows(rows)
    return output.getvalue()


def send(study, file, key=None, **query):
    if isinstance(query.get("columns"), dict):
        query["columns"] = json.dumps(query["columns"])
    headers = {"Idempotency-Key": key} if key else {}
    return study.http.post(f"{study.path}/import", content=file, params=query, headers=headers)


def counts(study, file, **query):
    """Import, and return how many rows were imported, completed and skipped."""
    answer = ok(send(study, file, **query))
    return answer["imported"], answer["completed"], answer["skipped"]


def export(study):
    response = study.http.get(f"{study.path}/trials.csv")
    assert response.status_code == 200, response.text
    return response.content


def cells(file):
    return list(csv.reader(io.StringIO(file.decode("utf-8-sig"), newline="")))


def edited(file, changes):
    """An export with other cells: `{trial id: {header: text}}`."""
    header, *rows = cells(file)
    for row in rows:
        for name, text in changes.get(int(row[0]), {}).items():
            row[header.index(name)] = text
    return as_csv([header, *rows])


def values(study):
    return [trial["parameters"] | trial["outcomes"] for trial in study.trials()]
