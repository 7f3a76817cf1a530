"""A loopback stand-in for the judge's model, on the protocol of docs/judges.md."""

import json

from support.services import REFUSALS, MockService, chat_reply


def marking(**severities):
    """A judge that marks these words wherever it sees them, and names the first text with the fewest."""

    def judge(segment):
        errors = {
            label: [
                {"span": word, "severity": severity, "note": f"{word} is wrong"}
                for word, severity in severities.items()
                if word in text
            ]
            for label, text in segment["candidates"].items()
        }
        best = min(errors, key=lambda label: (len(errors[label]), segment["candidates"][label]))
        return {"errors": errors, "best": best}

    return judge


class MockJudge(MockService):
    """`judge` gives a segment's verdict, and `correct` its repair. `dress` makes the reply's text from its JSON."""

    def __init__(self, judge, correct=lambda segment: segment["translation"], dress=json.dumps, **settings):
        self.judge, self.correct, self.dress, self.is_down = judge, correct, dress, False
        super().__init__("openai", **settings)

    @property
    def segments(self):
        return [segment for text in self.texts for segment in json.loads(text)["segments"]]

    def _answer(self, call):
        if self.is_down:
            return 503, {"error": {"message": "down"}}
        if call.key != self.key:
            return REFUSALS["openai"]["key"]
        entries = [
            {"id": each["id"], **(self.judge(each) if "candidates" in each else {"translation": self.correct(each)})}
            for each in json.loads(call.texts[0])["segments"]
        ]
        reply = self.dress({"segments": entries})
        return (200, chat_reply(reply)) if isinstance(reply, str) else reply
