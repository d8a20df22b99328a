"""Saves rows as workbooks, and has some fictional payments."""

import io
from datetime import date

import openpyxl
import xlwt
from odf import opendocument, table, text

JANUARY = """Date,Supplier,Office,Quantity,Amount
2025-01-03,ACME Ltd,Lisbon,3,"€1,200.50"
2025-01-17,Bolt Freight,Hamburg,1,€300.00
2025-01-20,Acme Ltd.,Hamburg,2,€99.50
2025-01-28,Corvo Labs,Lisbon,8,€40.00
"""
FEBRUARY = """Date;Supplier;Office;Quantity;Amount
14.02.2025;Bolt Freight;Hamburg;4;2.000,25 €
21.02.2025;Bolt Freight;Dublin;1;10,00 €
27.02.2025;ACME Ltd;Hamburg;5;75,00 €
"""
PAYMENTS = {"payments_2025_01.csv": JANUARY, "payments_2025_02.csv": FEBRUARY}


def xlsx(**sheets):
    """A cell is a value, or a pair of a number and its format."""
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for number, row in enumerate(rows, start=1):
            for position, value in enumerate(row, start=1):
                cell = sheet.cell(number, position)
                if isinstance(value, tuple):
                    value, cell.number_format = value
                cell.value = value
    book.save(file)
    return file.getvalue()


def xls(**sheets):
    book, file = xlwt.Workbook(), io.BytesIO()
    as_date = xlwt.easyxf(num_format_str="YYYY-MM-DD")
    for name, rows in sheets.items():
        sheet = book.add_sheet(name)
        for number, row in enumerate(rows):
            for position, value in enumerate(row):
                styles = [as_date] * isinstance(value, date)
                if isinstance(value, tuple):
                    value, styles = value[0], [xlwt.easyxf(num_format_str=value[1])]
                sheet.write(number, position, value, *styles)
    book.save(file)
    return file.getvalue()


def ods(**sheets):
    book, file = opendocument.OpenDocumentSpreadsheet(), io.BytesIO()
    for name, rows in sheets.items():
        book.spreadsheet.addElement(sheet := table.Table(name=name))
        for row in rows:
            sheet.addElement(line := table.TableRow())
            for value in row or [None]:
                line.addElement(_ods_cell(value))
    book.save(file)
    return file.getvalue()


def _ods_cell(value):
    if value is None:
        return table.TableCell()
    if isinstance(value, dict):
        return table.TableCell(**value)
    if isinstance(value, date):
        return table.TableCell(valuetype="date", datevalue=value.isoformat())
    if not isinstance(value, str):
        return table.TableCell(valuetype="float", value=value)
    cell = table.TableCell(valuetype="string")
    cell.addElement(text.P(text=value))
    return cell
