"""Acting on the table and the drawing of the Graph and MDP pages."""

import json

from playwright.sync_api import expect


class Editor:
    def __init__(self, visitor):
        self.visitor, self.page = visitor, visitor.page
        self.table = self.page.locator(".sheet table")
        self.rows = self.table.locator("tbody tr")
        expect(self.page.locator('input[aria-label*="Goals"]')).to_be_visible()  # it loads late, above the table

    def cell(self, row, column):
        return self.rows.nth(row).locator("td").nth(column)

    def type(self, row, column, keys, delay=0):
        """A newline is Enter and a tab is Tab."""
        self.cell(row, column).click(force=True)  # the input lies over the cell that is already chosen
        return self.keys(keys, delay)

    def keys(self, keys, delay=0):
        for key in keys:
            self.page.keyboard.press({"\n": "Enter", "\t": "Tab"}.get(key, key), delay=delay)
        return self

    def paste(self, row, column, text):
        self.page.context.grant_permissions(["clipboard-read", "clipboard-write"])
        self.cell(row, column).click(force=True)
        self.page.evaluate("text => navigator.clipboard.writeText(text)", text)
        self.page.keyboard.press("Control+v")
        return self.settle()

    def settle(self):
        expect(self.table).to_have_attribute("data-settled", "true")
        self.visitor.settle()
        return self

    def spot(self, name):
        """Where a node is drawn, or the number of an edge such as "A → B"."""
        canvas = self.visitor.canvas
        self.visitor.wire.wait_until(lambda: json.loads(canvas.get_attribute("data-spots") or "{}").get(name))
        (x, y), box = json.loads(canvas.get_attribute("data-spots"))[name], canvas.bounding_box()
        return box["x"] + x, box["y"] + y

    def share(self, across, down):
        box = self.visitor.canvas.bounding_box()
        return box["x"] + across * box["width"], box["y"] + down * box["height"]

    def drag(self, start, end):
        mouse = self.page.mouse
        mouse.move(*start), mouse.down(), mouse.move(*end, steps=4), mouse.up()

    def swipe(self, start, end):
        """With a finger."""
        device = self.page.context.new_cdp_session(self.page)
        for step in range(7):
            point = {axis: a + (b - a) * step / 6 for axis, a, b in zip("xy", start, end, strict=True)}
            device.send(
                "Input.dispatchTouchEvent", {"type": "touchMove" if step else "touchStart", "touchPoints": [point]}
            )
        device.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    def answer(self, text):
        """In the field that opens on the drawing."""
        expect(self.page.locator(".field")).to_be_focused()
        self.page.keyboard.type(text)
        self.page.keyboard.press("Enter")
