"""Reads [folder, jobs] from a file, and prints what transformers makes of each job: a text, or a chat with a template."""

import json
import sys

from transformers import AutoTokenizer

folder, jobs = json.load(open(sys.argv[1]))
tokenizer = AutoTokenizer.from_pretrained(folder)


def run(job):
    if isinstance(job, str):
        return tokenizer(job)["input_ids"]
    options = {"chat_template": job.get("template"), "tools": job.get("tools"), **job.get("variables", {})}
    prompt = tokenizer.apply_chat_template(job["messages"][:-1], add_generation_prompt=True, **options)
    whole = tokenizer.apply_chat_template(job["messages"], **options)
    options["chat_template"] = job["marked"]
    marked = tokenizer.apply_chat_template(job["messages"], return_assistant_tokens_mask=True, **options)
    assert marked["input_ids"] == whole["input_ids"], "The marks changed the text."
    return {"ids": whole["input_ids"], "mask": marked["assistant_masks"], "prompt": prompt["input_ids"]}


print(json.dumps([run(job) for job in jobs]))
