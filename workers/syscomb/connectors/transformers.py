"""A sequence-to-sequence model from Hugging Face, such as Marian, T5 or NLLB, run in this process."""

import threading
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from pydantic import Field, JsonValue, PrivateAttr

from syscomb.connectors.local_files import fingerprints
from syscomb.connectors.prompts import Template, fill_prompt
from syscomb.core.errors import SyscombError, missing_extra
from syscomb.core.language_tags import bare, english_name
from syscomb.core.threads import in_thread
from syscomb.remote.contract import Answer, Connector
from syscomb.remote.errors import EngineError
from syscomb.remote.requests import RequestParams


class Transformers(Connector):
    model: str  # a name on the hub, or a folder
    prompt: Template | None = None  # stands before the source; by default only T5 has one
    device: str = "cpu"
    parameters: dict[str, JsonValue] = Field({})  # for `generate`
    batch_texts: int = Field(8, ge=1)
    timeout: float = Field(300.0, gt=0, le=86_400)

    _tokenizer: Any = PrivateAttr()
    _model: Any = PrivateAttr()
    _folder: Path = PrivateAttr()
    _lock: Any = PrivateAttr(default_factory=threading.Lock)  # a call may outlive its timeout

    def open(self, folder: Path) -> None:
        try:
            from transformers import AutoModelForSeq2SeqLM, AutoTokenizer
            from transformers.utils import logging
        except ImportError:
            raise missing_extra("it", "neural") from None
        logging.disable_progress_bar()
        logging.set_verbosity_error()
        self._folder = folder
        name = folder / self.model if (folder / self.model).is_dir() else self.model
        try:
            self._tokenizer = AutoTokenizer.from_pretrained(name, trust_remote_code=False)
            self._model = AutoModelForSeq2SeqLM.from_pretrained(name, trust_remote_code=False).to(self.device)
        except (OSError, ValueError, RuntimeError, ImportError) as error:
            cause = str(error).strip().partition("\n")[0][:200]
            raise SyscombError(f"{self.model} does not load as a sequence-to-sequence model ({cause})") from None

    def local_state(self) -> dict[str, str]:
        return fingerprints([self._folder / self.model])

    async def translate(self, texts: Sequence[str], params: RequestParams) -> list[Answer]:
        def run() -> list[Answer]:
            with self._lock:
                return self._translate(texts, params)

        return await in_thread(run)

    def _prefix(self, params: RequestParams) -> str:
        if self.prompt is not None or self._model.config.model_type != "t5":
            return fill_prompt(self.prompt or "", params)
        if not params.target_lang:
            raise EngineError("T5 must be told the target language")
        source, target = (english_name(bare(tag)) for tag in (params.source_lang or "en", params.target_lang))
        return f"translate {source} to {target}: "

    def _language_settings(self, params: RequestParams) -> dict[str, Any]:
        """M2M100, NLLB and mBART take their languages as tokens."""
        if not hasattr(self._tokenizer, "src_lang"):
            return {}
        source, target = (self.code(tag or "", bare) for tag in (params.source_lang, params.target_lang))
        known = getattr(self._tokenizer, "lang_code_to_id", None) or self._tokenizer.get_added_vocab()
        if source not in known or target not in known:
            raise EngineError("the model needs both languages, in its own codes; set them under languages")
        self._tokenizer.src_lang = source
        return {"forced_bos_token_id": known[target]}

    def _translate(self, texts: Sequence[str], params: RequestParams) -> list[Answer]:
        tokenizer, prefix, settings = self._tokenizer, self._prefix(params), self._language_settings(params)
        inputs = tokenizer([prefix + text for text in texts], padding=True, truncation=True, return_tensors="pt")
        lengths = inputs["attention_mask"].sum(dim=1).tolist()
        settings["max_new_tokens"] = min(3 * max(lengths) + 16, tokenizer.model_max_length - 1)
        rows = self._model.generate(**inputs.to(self.device), **settings | self.parameters).tolist()
        answers: list[Answer] = []
        for row, length in zip(rows, lengths, strict=True):
            # Some models are made to write their end token when the room runs out.
            room = (settings | self.parameters)["max_new_tokens"]
            if length >= tokenizer.model_max_length:
                answers.append(EngineError("the source is too long for the model"))
            elif tokenizer.eos_token_id not in row[1:room]:
                answers.append(EngineError("its reply was cut off"))
            else:
                answers.append(tokenizer.decode(row, skip_special_tokens=True))
        return answers
