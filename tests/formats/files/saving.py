"""Save small files as people do."""

import openpyxl

from ledgerbench_adapter.formats.files import read_answers, read_suite


def save(path, content, encoding="utf-8"):
    path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
    return path


def save_workbook(path, rows, formats=None, merged=()):
    workbook = openpyxl.Workbook()
    for row in rows:
        workbook.active.append(row)
    for cell, number_format in (formats or {}).items():
        workbook.active[cell].number_format = number_format
    for cells in merged:
        workbook.active.merge_cells(cells)
    workbook.save(path)
    return path


def answers_in(path):
    return {address.item_id: reply for address, reply in read_answers(path, None).items()}


def items_in(path):
    return read_suite(path).items
