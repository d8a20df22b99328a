"""A task whose three parts are in a document, a table and a web page. All of it is fictional."""

from tests.support.site import article

FILES = {
    "corvo-contract.md": "# Corvo supply contract\n\nThe notice period is 45 days.",
    "payments.csv": "supplier;date;amount\nCorvo;2025-03-04;1.200,50\nTarn;2025-03-09;80,00\n"
    "Corvo;2025-03-20;300,00\nCorvo;2025-04-02;99,00\n",
}
PAGE = article("Corvo", "The account owner for Corvo is Ines Prado.")
TASK = (
    "What is the notice period for Corvo, how much did we pay Corvo in March, "
    "and who is the account owner for Corvo?"
)
