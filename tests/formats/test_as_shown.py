"""Whatever the format, the text is what a person sees. All of it is fictional."""

import docx
import pptx
import pytest
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE

from tests.support.files import archive, saved

OFFICE = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"


def run(text, looks=""):
    return f"<w:r><w:rPr>{looks}</w:rPr><w:t xml:space='preserve'>{text}</w:t></w:r>"


def math(tag, **parts):
    inner = "".join(f"<m:{k}><m:r><m:t>{text}</m:t></m:r></m:{k}>" for k, text in parts.items())
    return f"<m:oMath><m:{tag}><m:{tag}Pr/>{inner}</m:{tag}></m:oMath>"


def box(state):
    field = f"<w:ffData><w:checkBox>{state}</w:checkBox></w:ffData>"
    return f"<w:r><w:fldChar w:fldCharType='begin'>{field}</w:fldChar></w:r>"


def symbol(font, code):
    return f"<w:r><w:sym w:font='{font}' w:char='{code}'/></w:r>"


RAISED = "<w:vertAlign w:val='superscript'/>"


@pytest.mark.parametrize(
    ("runs", "shown"),
    [
        (symbol("Symbol", "F0B3") + run("4 ") + symbol("Symbol", "F057"), "≥4 Ω"),
        (run("5 ") + run("m", "<w:rFonts w:ascii='Symbol'/>") + run("l"), "5 μl"),
        (run("7", "<w:dstrike/>") + run("9", "<w:strike w:val='0'/>") + run(" weeks"), "9 weeks"),
        (run("7", "<w:rStyle w:val='Gone'/>") + run("9 weeks"), "9 weeks"),
        (box("<w:default w:val='1'/>") + run(" Post ") + box("") + run(" Fax"), "☒ Post ☐ Fax"),
        (symbol("Wingdings", "F0FE") + symbol("Wingdings 2", "F0A3") + run(" Post"), "☒☐ Post"),
        (run("Pay 2") + math("f", num="3", den="4"), "Pay 2 3/4"),
        (math("f", num="a+b", den="2"), "(a+b)/2"),
        (
            math("rad", deg="", e="x") + run(" or ") + math("sSup", e="2", sup="n-1"),
            "√x or 2^(n-1)",
        ),
        (run("Is 10") + run("-", RAISED) + run("1", RAISED) + run("2", RAISED), "Is 10^-12"),
    ],
    ids=range(10),
)
def test_word_shows(sections, runs, shown):
    document = docx.Document()
    document.styles.add_style("Gone", docx.enum.style.WD_STYLE_TYPE.CHARACTER).font.strike = True
    document.element.body.insert(0, parse_xml(f"<w:p {nsdecls('w', 'm')}>{runs}</w:p>"))
    assert sections("a.docx", saved(document)) == {"": shown}


def test_word_shows_what_was_inserted_and_what_a_chart_plots(sections):
    data, document = CategoryChartData(), docx.Document()
    data.categories = ["Hull"]
    data.add_series("Tons", [12])

    def link(name, kind, content):
        part = Part(PackURI(f"/word/{name}"), "text/xml", content, document.part.package)
        return document.part.relate_to(part, f"{OFFICE}/{kind}")

    chart = link("chart.xml", "chart", data.xml_bytes(XL_CHART_TYPE.PIE))
    inserted = link("more.dat", "aFChunk", rb"{\rtf1 Otters.}")
    for markup in (
        f"<w:p {nsdecls('w', 'c', 'r')}><w:r><c:chart r:id='{chart}'/></w:r></w:p>",
        f"<w:altChunk {nsdecls('w', 'r')} r:id='{inserted}'/>",
    ):
        document.element.body.insert(0, parse_xml(markup))
    assert sections("a.docx", saved(document)) == {"": "Otters.\n\n | Tons\n--- | ---\nHull | 12"}


def test_a_slide_shows(sections):
    slides = pptx.Presentation()
    line = slides.slides.add_slide(slides.slide_layouts[5]).shapes.title.text_frame.paragraphs[0]
    for text, looks in {"7": {"strike": "sngStrike"}, "10": {}, "3": {"baseline": "30000"}}.items():
        (piece := line.add_run()).text = text
        piece.font._rPr.attrib.update(looks)
    assert sections("a.pptx", saved(slides)) == {"slide 1": "10^3"}


@pytest.mark.parametrize(
    ("markup", "shown"),
    [
        ("<ol type=I start=3><li><p>A</p><li value=9>B<li>C</ol>", "III. A IX. B X. C"),
        ("<ol reversed><li>A<li>B</ol><ul><li>C</ul>", "2. A 1. B C"),
        ("<style>ol ol{list-style:lower-alpha}</style><ol><li>A<ol><li>B</ol></ol>", "1. A a. B"),
        ("<ol style='list-style-type: none'><li>(a) A</ol>", "(a) A"),
        ("<style>.x{text-decoration:line-through}</style><b class=x>5</b><del>7</del>9 €", "9 €"),
        ("<input type=checkbox checked>Post<input type=radio>Fax", "☒ Post ☐ Fax"),
        ("By <select><option>air<option selected>sea</select>", "By sea"),
        ("A <math><mfrac><mn>1</mn><mn>8</mn></mfrac></math> of 10<sup>-3</sup>", "A 1/8 of 10^-3"),
        ("<style>.x{display: none}</style><ol><li class=x>5<li>9</ol>", "1. 9"),
        (
            "<style>.x{visibility:hidden}</style><b class=x>5</b>9<i style='visibility:hidden'>0",
            "9",
        ),
        ("<style>p.on{display:block}p{display:none}</style><p>5<p class=on>9", "9"),
        ("<style>p{display:none}</style><p>5<p style='display:block'>9", "9"),
        ("<style>@media print{p{display:none}}p::after{display:none}</style><p>9", "9"),
        ("<style>p{display:none}@media(min-width:9px){p{display:block}}</style><p>9", "9"),
        ("5 <font face=Symbol>m</font>l", "5 μl"),
    ],
)
def test_a_web_page_shows(sections, markup, shown):
    assert sections("a.html", markup)[""].split() == shown.split()


def test_rich_text_shows(sections):
    content = rb"""{\rtf1\ansi\ansicpg1252\deff0{\fonttbl{\f0 Arial;}
{\f1\fcharset2{\*\panose 05}Symbol;}{\f2\fcharset204 Arial;}}{\stylesheet{\s1\outlinelevel0 h;}}
{\header Ref. ZX\par}\pard Front\par\pard\s1\outlinelevel0 Fees\par\pard
{\listtext 4.2\tab}5 {\f1 m}l
 {\field{\*\fldinst SYMBOL 179 \\f "Symbol"}{\fldrslt}} 2\_4 in 10{\super 3} {\strike 7}9
 {\deleted old}{\v hid}caf\'e9 {\f2\'c4\'e0} \u8364?\{{\*\annotation Is it net?}\}\par
{\field{\*\fldinst FORMCHECKBOX {\*\formfield{\fftype1\ffres1}}}{\fldrslt}} Post
{\pict\bin2 }}}
 {\mmath{\*\moMath{\mf{\mnum 1}{\mden 8}}}}\par
\trowd\intbl Port\cell Tons\cell\row\intbl Hull\par North\cell 2\cell\row\pard End}"""
    assert sections("a.rtf", content) == {
        "": "Front",
        "Fees": "4.2 5 μl ≥ 2-4 in 10^3 9 café Да €{}\n\n☒ Post  1/8\n\n"
        "Port | Tons\nHull North | 2\n\nEnd",
        "Comments": "Is it net?",
        "Page margins": "Ref. ZX",
    }


def test_an_opendocument_text_shows(sections):
    names = " ".join(f'xmlns:{n}="urn:{n}"' for n in ("office", "text", "style", "table"))
    content = f"""<office:document-content {names}><office:automatic-styles>
    <style:style style:name="up"><style:text-properties style:text-position="super"/></style:style>
    <style:style style:name="out"><style:text-properties style:text-line-through-style="solid"/>
    </style:style><text:list-style style:name="L">
    <text:list-level-style-number text:level="1" style:num-format="1" text:start-value="4"/>
    <text:list-level-style-number text:level="2" style:num-format="a" text:display-levels="2"/>
    </text:list-style></office:automatic-styles><office:body><office:text>
    <text:tracked-changes><text:p>Old</text:p></text:tracked-changes>
    <text:p>Front</text:p><text:h text:outline-level="1">Fees</text:h>
    <text:list text:style-name="L"><text:list-item>
    <text:p>10<text:span text:style-name="up">3</text:span></text:p><text:list><text:list-item>
    <text:p><text:span text:style-name="out">7</text:span>9<office:annotation><text:p>Net?</text:p>
    </office:annotation><text:note><text:note-body><text:p>Or so.</text:p></text:note-body>
    </text:note></text:p></text:list-item></text:list></text:list-item>
    <text:list-item><text:p>Due</text:p></text:list-item></text:list><table:table><table:table-row>
    <table:table-cell><text:p>Hull</text:p></table:table-cell>
    <table:table-cell table:number-columns-repeated="2"><text:p>2</text:p></table:table-cell>
    </table:table-row></table:table></office:text></office:body></office:document-content>"""
    assert sections("a.odt", archive({"content.xml": content})) == {
        "": "Front",
        "Fees": "4 10^3\n\n4.a 9\n\nOr so.\n\n5 Due\n\nHull | 2 | 2",
        "Comments": "Net?",
    }
