"""Makes the workers of every Python started with this folder on its path fail on marked pages, and log their work."""

import os
import re
import sys


class Saboteur:
    @staticmethod
    def find_spec(name, path, target=None):
        if name != "semcrawl.engine.placement":
            return
        from semcrawl.web.fetching import Fetcher
        from semcrawl.web.reading import page

        get, parse = Fetcher.get, page.safe_source

        async def faulty_get(self, url, *validators, **options):
            with open(os.environ["WORK_LOG"], "a", encoding="utf-8") as log:  # noqa: PTH123
                log.write(f"{os.getpid()} {url}\n")
            response = await get(self, url, *validators, **options)
            if b"<!--crash-->" in response.body:
                os._exit(139)
            return response

        def faulty_parse(html, rule):
            if "<!--hang-->" in html:
                re.match("(a+)+b", "a" * 100)  # holds the interpreter lock for ever
            return parse(html, rule)

        Fetcher.get, page.safe_source = faulty_get, faulty_parse


sys.meta_path.insert(0, Saboteur)
