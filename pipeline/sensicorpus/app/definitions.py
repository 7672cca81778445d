"""Write down what each type means."""

from flask import Blueprint, abort, g, redirect, render_template, request, url_for
from werkzeug import Response

from sensicorpus.app.deciding import require_state, saved, state_of, workbench
from sensicorpus.core.ids import type_name
from sensicorpus.workflows import curating

LONGEST_DEFINITION = 5000
page = Blueprint("types", __name__)


@page.get("/types")
def index() -> str:
    types = {type: (text, state_of(text)) for type, text in g.build.definitions().items()}
    return render_template("types.html", types=types, new_state=state_of(None))


@page.post("/types")
def define() -> Response:
    type, text = type_name(request.form["type"]), "\n".join(request.form["definition"].strip().splitlines())
    if len(text) > LONGEST_DEFINITION or not text.replace("\n", "").replace("\t", "").replace("\xa0", "").isprintable():
        abort(400, f"Nothing was saved. A definition is plain text of up to {LONGEST_DEFINITION:,} characters.")
    if type not in g.build.definitions() and not g.build.takes_new_types:
        abort(400, "This corpus's types are those of its labels.")
    with workbench().deciding:
        require_state(state_of(g.build.definitions().get(type)))
        curating.define(g.build.folder.types, type, text)
    saved(f"The definition of {type}.", url_for("types.index"))
    return redirect(url_for("types.index"))
