"""The limits, which are the same for files and for the queue."""

MAX_SEGMENT_BYTES = 512 * 1024  # source and all outputs, in UTF-8; a larger segment is refused
MAX_CATALOGUE_BYTES = 128 << 20  # of a file that is read whole, unpacked
MAX_DOCUMENT_BYTES = 16 << 20  # of Markdown or HTML
MAX_DOCUMENT_DEPTH = 60  # levels of Markdown's blocks; a list takes two
MAX_BLOCK_CHARACTERS = 100_000  # of a document's paragraph
MAX_TERMS = 1000  # required terms, forbidden terms or protected patterns in one request
MAX_PATTERN_CHARACTERS = 50_000  # of a request's protected patterns, with their counted repeats written out
MAX_CAUSE_LENGTH = 500  # characters that are kept of an error

# Past these, a segment gets whole-hypothesis selection and is marked.
MAX_ENGINES = 64
MAX_NBEST = 100
MAX_TOKENS = 2000
MAX_PATTERN_WORK = 3_000_000  # a request's protected patterns times the characters of its texts

CHUNK_SEGMENTS = 2000  # files and jobs adapt their length per chunk
MAX_LENGTH_OFFSET = 2.0  # length adaptation moves the word-count weight by at most this
