-- What the crawl is and where it stands. Values are JSON.
CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;

-- Every URL that was seen. Ids count from 0, with no gaps.
CREATE TABLE urls (
    id INTEGER PRIMARY KEY,
    url TEXT NOT NULL,
    parent INTEGER -- the URL that first led to it; NULL for a seed
);
CREATE TABLE seeds (url_id INTEGER PRIMARY KEY);

-- Every try at a URL, in order.
CREATE TABLE fetches (
    id INTEGER PRIMARY KEY,
    url_id INTEGER NOT NULL,
    host TEXT NOT NULL,
    fetched_at REAL NOT NULL, -- seconds since 1970, UTC
    outcome TEXT NOT NULL,
    detail TEXT NOT NULL,
    status INTEGER,
    settled INTEGER NOT NULL, -- 0 if the URL went back into the queue
    revisit INTEGER NOT NULL, -- 1 if a refresh made it
    latest INTEGER NOT NULL, -- 1 for the URL's last try
    redirect_id INTEGER,
    priority REAL, -- NULL for seeds and others that skip the queue
    reasons TEXT NOT NULL, -- JSON: the signals behind the priority
    needs_extra TEXT
);
CREATE INDEX fetches_by_url ON fetches (url_id);
CREATE INDEX fetches_by_outcome ON fetches (outcome, host, revisit) WHERE latest;
CREATE INDEX fetches_by_extra ON fetches (needs_extra) WHERE latest AND needs_extra IS NOT NULL;

-- What a fetch brought. The large values have tables of their own, so that the others are quick to scan.
CREATE TABLE responses (
    fetch_id INTEGER PRIMARY KEY,
    headers TEXT NOT NULL, -- JSON
    body BLOB -- zstd; NULL if it was not kept
);
CREATE TABLE documents (
    fetch_id INTEGER PRIMARY KEY,
    title TEXT NOT NULL,
    kind TEXT NOT NULL,
    published TEXT,
    author TEXT,
    next_id INTEGER, -- the URL at which the same article goes on
    is_copy INTEGER NOT NULL,
    fingerprint BLOB NOT NULL
);
CREATE TABLE texts (fetch_id INTEGER PRIMARY KEY, headings TEXT NOT NULL, meta TEXT NOT NULL, text TEXT NOT NULL);
CREATE TABLE links (
    fetch_id INTEGER PRIMARY KEY,
    targets BLOB NOT NULL, -- URL ids, as little-endian 32-bit integers
    packed BLOB NOT NULL -- anchors, contexts, groups and roles: see semcrawl.packing
);

-- Every URL that gave a page, with its latest good fetch.
CREATE TABLE pages (
    url_id INTEGER PRIMARY KEY,
    fetch_id INTEGER NOT NULL,
    host TEXT NOT NULL,
    relevance REAL NOT NULL, -- under the current topic; for an article in parts, that of its best part
    pagerank REAL NOT NULL DEFAULT 0, -- semantic PageRank; the mean over the pages is 1
    copy_of INTEGER, -- the first page with the same text
    part_of INTEGER, -- the first page of the same article
    gone_at REAL -- when a refresh found it missing
);
CREATE INDEX pages_by_relevance ON pages (relevance, pagerank);
CREATE INDEX pages_by_original ON pages (copy_of) WHERE copy_of IS NOT NULL;
CREATE INDEX pages_by_article ON pages (part_of) WHERE part_of IS NOT NULL;
CREATE INDEX documents_by_next ON documents (next_id) WHERE next_id IS NOT NULL;

-- The last version is the current one.
CREATE TABLE topics (
    version INTEGER PRIMARY KEY,
    created_at REAL NOT NULL,
    name TEXT NOT NULL,
    threshold REAL NOT NULL,
    digest TEXT NOT NULL,
    settings TEXT NOT NULL, -- JSON: the [topic] section; a file that comes with semcrawl is 'shipped:NAME'
    refinements TEXT, -- the refinements file as it then was
    topic TEXT NOT NULL -- JSON: all that is needed to score a page
);
CREATE TABLE scores (
    version INTEGER NOT NULL,
    fetch_id INTEGER NOT NULL,
    relevance REAL NOT NULL,
    keyword_relevance REAL NOT NULL,
    concepts TEXT NOT NULL, -- JSON
    matches TEXT NOT NULL, -- JSON: [term, concept, weight, {field: count}]
    PRIMARY KEY (version, fetch_id)
);

-- What hosts have asked of us, so that it still holds after a resume.
CREATE TABLE robots (origin TEXT PRIMARY KEY, fetched_at REAL NOT NULL, body BLOB NOT NULL);
CREATE TABLE pauses (host TEXT PRIMARY KEY, until REAL NOT NULL) WITHOUT ROWID;

-- What refreshes have seen of each page. The three sums fade with time: see semcrawl.engine.refresh.rates.
CREATE TABLE watches (
    url_id INTEGER PRIMARY KEY,
    seen_at REAL NOT NULL, -- when it last answered with its content, or with "not modified"
    days REAL NOT NULL, -- for which it has been watched
    changes REAL NOT NULL, -- of its main text or main links
    finds REAL NOT NULL, -- new pages on the topic that it led to
    etag TEXT,
    last_modified TEXT
);

-- Links that a refresh was the first to see, while they wait to be followed.
CREATE TABLE new_links (url_id INTEGER PRIMARY KEY, chance REAL NOT NULL); -- of being on the topic

-- Random samples of the documents, each as it was drawn.
CREATE TABLE samples (
    id INTEGER PRIMARY KEY,
    created_at REAL NOT NULL,
    source TEXT NOT NULL, -- kept or fetched
    filter TEXT NOT NULL, -- JSON: the PageFilter that gave the population
    seed INTEGER NOT NULL,
    version INTEGER NOT NULL, -- of the topic
    threshold REAL NOT NULL,
    strata TEXT NOT NULL, -- JSON: [lowest relevance, population, drawn]; drawn / population is a page's probability
    frame BLOB NOT NULL -- the population: a URL id and a stratum for each page, as little-endian 32-bit integers
);
CREATE TABLE sample_pages (
    sample_id INTEGER NOT NULL,
    position INTEGER NOT NULL, -- a random order, so that the first so many are a random sample too
    url_id INTEGER NOT NULL,
    fetch_id INTEGER NOT NULL,
    key TEXT NOT NULL, -- the id in a sheet: the same wherever the URL and text are the same
    labelled_before INTEGER NOT NULL, -- 1 if it had a label when it was drawn
    PRIMARY KEY (sample_id, position)
) WITHOUT ROWID;

-- One verdict a judge and fetch. The judge '' holds the rulings that settle disagreements.
CREATE TABLE labels (
    fetch_id INTEGER NOT NULL,
    judge TEXT NOT NULL,
    verdict TEXT NOT NULL, -- relevant, irrelevant or unsure
    purpose TEXT NOT NULL, -- measuring, until a tool has used it for tuning
    version INTEGER NOT NULL, -- the topic's, when the page was first given a label by this judge
    labelled_at REAL NOT NULL,
    PRIMARY KEY (fetch_id, judge)
) WITHOUT ROWID;

-- Each judge's last word on each page. A label holds for later fetches of its URL while the text stays the same.
CREATE VIEW page_labels AS
    SELECT pages.url_id, pages.fetch_id, judge, verdict, purpose, version, max(labelled_at) AS labelled_at
    FROM labels
    CROSS JOIN fetches ON fetches.id = labels.fetch_id
    CROSS JOIN pages ON pages.url_id = fetches.url_id
    CROSS JOIN documents AS judged ON judged.fetch_id = labels.fetch_id
    CROSS JOIN documents AS latest ON latest.fetch_id = pages.fetch_id AND latest.fingerprint = judged.fingerprint
    GROUP BY pages.url_id, judge;

-- One verdict a page: the ruling, or what all judges said. Until a disagreement is settled, the page is unsure.
CREATE VIEW settled_labels AS
    SELECT url_id, fetch_id,
           coalesce(max(iif(judge = '', verdict, NULL)), iif(count(DISTINCT verdict) = 1, max(verdict), 'unsure'))
               AS verdict,
           count(DISTINCT verdict) > 1 AND min(judge) != '' AS disputed,
           max(purpose = 'tuning') AS tuning,
           min(version) AS version
    FROM page_labels GROUP BY url_id;

-- An index of `scores`, filled lazily and for the current topic alone: see semcrawl.store.mentions.
CREATE TABLE mentions (
    version INTEGER NOT NULL,
    concept TEXT NOT NULL, -- its label; or '= ' and a term that names no concept
    stretch INTEGER NOT NULL, -- a range of fetch ids, so that no row grows without bound
    fetches TEXT NOT NULL, -- ids, with commas
    PRIMARY KEY (version, concept, stretch)
) WITHOUT ROWID;
CREATE TABLE mentions_reach (version INTEGER PRIMARY KEY, last_fetch INTEGER NOT NULL);

-- Leads from a mention, or a search hit, to its page.
CREATE INDEX pages_by_fetch ON pages (fetch_id);
CREATE INDEX list_documents ON documents (fetch_id) WHERE kind = 'list';
