"""PowerPoint's .pptx files: a page for each slide, with its notes and comments."""

from collections.abc import Iterator

from sensicorpus.formats.documents import ExtractOptions, Format, Member, Reading, Sample
from sensicorpus.formats.shared.bars import Box, Shape, overlap
from sensicorpus.formats.shared.drawings import EMUS_IN_A_POINT, colour_of, shape_of
from sensicorpus.formats.shared.packages import RELATIONSHIP, SMALLEST_PICTURE, Element, Package, attributes, tag
from sensicorpus.formats.shared.sight import (
    SMALLEST_PRINT,
    WHITE,
    Colour,
    Look,
    Sight,
    paragraphs,
    row,
)

_FURNITURE = ("sldNum", "sldImg")


def _recognises(sample: Sample) -> bool:
    return "ppt/presentation.xml" in sample.entries


def _read(data: bytes, options: ExtractOptions) -> Reading:
    sight, pages = Sight(), []
    members: list[Member] = []
    with Package(data, options) as package:
        main = package.main_part()
        root, links = package.xml(main), package.links(main)
        size = attributes(root.find("{*}sldSz"))
        area = (0, 0, int(size.get("cx", 2**40)) / EMUS_IN_A_POINT, int(size.get("cy", 2**40)) / EMUS_IN_A_POINT)
        for sight.page, entry in enumerate(root.iterfind("{*}sldIdLst/{*}sldId"), 1):
            pages.append(_Slide(package, links[entry.get(f"{RELATIONSHIP}id")][1], area, sight, members).text())
        return sight.reading(*pages, title=package.title(), members=members)


class _Slide:
    def __init__(self, package: Package, part: str, area: Box, sight: Sight, members: list[Member]) -> None:
        self.package, self.part, self.area, self.sight, self.members = package, part, area, sight, members
        layouts = package.linked(part, "slideLayout")
        masters = [master for layout in layouts for master in package.linked(layout, "slideMaster")]
        self.root, *self.templates = map(package.xml, [part, *layouts, *masters])
        self.colours = package.theme_colours(masters[0]) if masters else {}
        for each in [*reversed(self.templates), self.root]:
            for mapping in each.iter("{*}clrMap", "{*}overrideClrMapping"):
                self.colours |= {role: self.colours.get(name) for role, name in mapping.items()}

    def text(self) -> str:
        look = Look(is_hidden=self.root.get("show") in ("0", "false"), ground=self._background())
        blocks = list(self._shapes(self.root.find("{*}cSld/{*}spTree"), look))
        aside = Look(look.is_hidden)
        for notes in map(self.package.xml, self.package.linked(self.part, "notesSlide")):
            blocks += [self._shape(shape, aside) for shape in notes.iter("{*}sp")]
        for comments in map(self.package.xml, self.package.linked(self.part, "comments")):
            blocks += [self.sight.show(each.text or "", aside) for each in comments.iter("{*}text")]
            blocks += [self._body(body, aside) for body in comments.iter("{*}txBody")]
        return paragraphs(blocks)

    def _background(self) -> Colour | None:
        """Not known if the layout or the master draws shapes of its own."""
        shapes = [shape for each in self.templates for shape in each.iter("{*}sp", "{*}pic")]
        if any(shape.find("*/{*}nvPr/{*}ph") is None for shape in shapes):
            return None
        for each in [self.root, *self.templates]:
            if (ground := each.find("{*}cSld/{*}bg/*")) is not None:
                is_plain = ground.get("idx") == "1001"  # The theme's first background, which is one colour.
                return self._colour(ground if is_plain else ground.find("{*}solidFill"))
        return WHITE

    def _shapes(self, parent: Element, outer: Look) -> Iterator[str]:
        shapes = [(shape, _box(shape)) for shape in parent]
        lids = [(self._as_lid(shape), box) for shape, box in shapes]
        for index, (shape, box) in enumerate(shapes):
            is_off = attributes(shape.find("*/{*}cNvPr")).get("hidden") in ("1", "true")
            is_off |= tag(parent) == "spTree" and box is not None and not overlap(box, self.area)
            box = box or self._inherited_box(shape)
            is_covered = any(other.hides(lid, box) for other, lid in lids[index + 1 :] if box and lid)
            is_on_another = any(overlap(box, under) for _, under in shapes[:index] if box and under)
            look = Look(outer.is_hidden or is_off or is_covered, ground=None if is_on_another else outer.ground)
            match tag(shape):
                case "sp":
                    yield self._shape(shape, look)
                case "grpSp" | "AlternateContent" | "Choice":
                    yield from self._shapes(shape, look)
                case "graphicFrame":
                    yield from self._frame(shape, look)
                case "pic":
                    self.sight.note_picture(
                        bool(box and (box[2] - box[0]) * (box[3] - box[1]) < SMALLEST_PICTURE / EMUS_IN_A_POINT**2)
                    )

    def _as_lid(self, element: Element) -> Shape:
        """An oval or any other form that someone has filled counts as the box around it."""
        shape, is_filled = shape_of(element, self.colours), element.find("{*}spPr/{*}solidFill") is not None
        return shape._replace(is_rectangle=shape.is_rectangle or is_filled)

    def _inherited_box(self, shape: Element) -> Box | None:
        if (own := shape.find("*/{*}nvPr/{*}ph")) is None:
            return None
        for each in (placeholder for template in self.templates for placeholder in template.iter("{*}ph")):
            if each.get("idx") == own.get("idx") and (box := _box(each.getparent().getparent().getparent())):
                return box
        return None

    def _shape(self, shape: Element, look: Look) -> str:
        placeholder = shape.find("*/{*}nvPr/{*}ph")
        if attributes(placeholder).get("type") in _FURNITURE:
            return ""
        fill, style = shape.find("{*}spPr/{*}solidFill"), shape.find("{*}style")
        is_filled = any(tag(each).endswith("Fill") and tag(each) != "noFill" for each in shape.iterfind("{*}spPr/*"))
        ground = self._colour(fill) if is_filled or style is not None else look.ground
        colour = self.colours.get("tx1") if placeholder is None and style is None else None
        return self._body(shape.find("{*}txBody"), look._replace(colour=colour, ground=ground))

    def _frame(self, frame: Element, look: Look) -> Iterator[str]:
        if (table := frame.find(".//{*}tbl")) is not None:
            for line in table.iterfind("{*}tr"):
                yield row(
                    self._body(cell.find("{*}txBody"), look._replace(ground=self._colour(cell.find("*/{*}solidFill"))))
                    for cell in line.iterfind("{*}tc")
                )
        elif not look.is_hidden and (
            link := self.package.links(self.part).get(attributes(frame.find(".//{*}oleObj")).get("id", ""))
        ):
            self.members.append(self.package.member(link[1]))
        else:
            self.sight.note("embedded_part", "chart or diagram")

    def _body(self, body: Element | None, look: Look) -> str:
        lines = [] if body is None else body.iterfind("{*}p")
        return paragraphs("".join(self._run(run, look) for run in line) for line in lines)

    def _run(self, run: Element, outer: Look) -> str:
        if tag(run) == "br":
            return "\n"
        own = attributes(run.find("{*}rPr"))
        fill, mark = run.find("{*}rPr/{*}solidFill"), self._colour(run.find("{*}rPr/{*}highlight"))
        look = outer._replace(
            is_hidden=outer.is_hidden or run.find("{*}rPr/{*}noFill") is not None and run.find("*/{*}ln") is None,
            is_struck=own.get("strike", "noStrike") != "noStrike",
            is_raised=not own.get("baseline", "0").startswith(("0", "-")),
            is_tiny=int(own.get("sz", 1800)) < 100 * SMALLEST_PRINT,
            colour=self._colour(fill) if fill is not None else self.colours.get("tx1") if mark else outer.colour,
            ground=mark or outer.ground,
        )
        return self.sight.show(run.findtext("{*}t", ""), look)

    def _colour(self, fill: Element | None) -> Colour | None:
        return colour_of(fill, self.colours)


def _box(shape: Element) -> Box | None:
    if (
        place := next((each for each in (shape.find("*/{*}xfrm"), shape.find("{*}xfrm")) if each is not None), None)
    ) is None:
        return None
    corner, size = attributes(place.find("{*}off")), attributes(place.find("{*}ext"))
    left, top = int(corner.get("x", 0)), int(corner.get("y", 0))
    right, bottom = left + max(int(size.get("cx", 0)), 1), top + max(int(size.get("cy", 0)), 1)
    return left / EMUS_IN_A_POINT, top / EMUS_IN_A_POINT, right / EMUS_IN_A_POINT, bottom / EMUS_IN_A_POINT


FORMAT = Format("pptx", _read, _recognises, (".pptx",))
