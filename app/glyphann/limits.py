"""Every limit on input, each set above what people really bring."""

MB = 1024 * 1024

# Pictures
PICTURE_BYTES = 50 * MB  # one picture, and the body of a recognition request
PICTURE_PIXELS = 200_000_000  # the largest phone sensors
BATCH_ITEMS = 10_000

# Archives and collections
UPLOAD_BYTES = 1024 * MB  # a zip, PDF or set of files sent to an admin route
ZIP_ENTRIES = 200_000
ZIP_LISTING_BYTES = 60 * MB  # about 300 for each entry allowed
ZIP_UNPACKED_BYTES = 4096 * MB
SHEET_MARKS = 500  # marks cut from one photo of a sheet

# Models
LABEL_LENGTH = 60  # characters
NAME_LENGTH = 60  # characters in the name of a model or project
CLASSES = 2_000
HIDDEN_NEURONS = 2_048
EFFORT = 100  # times the default amount of training
MODEL_BYTES = 200 * MB

# The service
UPLOAD_FILES = 10_000  # files in one request to an admin route
JSON_BYTES = 16 * MB  # a JSON body
WAITING_BYTES = 300 * MB  # bodies of recognition requests that one worker holds at once
WAITING_REQUESTS = 64  # slow requests that wait their turn in one worker
STALL_SECONDS = 30  # an upload that sends nothing for this long is dropped
SLOWEST_UPLOAD = 4096  # bytes a second, on average
QUEUED_JOBS = 32
HISTORY_VERSIONS = 20  # earlier versions kept for each model
KEPT_JOBS = 200  # finished jobs whose reports and logs are kept

# Pages
DOCUMENT_PAGES = 5_000  # pages of a PDF or frames of a TIFF
REQUEST_PAGES = 100  # pages read by one request
PAGE_PIXELS = 100_000_000  # A3 at 600 dpi is 70 million
PAGE_MARKS = 200_000  # separate blots of ink on a page
PAGE_STRETCHES = 20_000  # separate stretches of letters on a page; a newspaper has 4,000
TRANSCRIPT_CHARACTERS = 100_000  # for one page
TRANSCRIPT_GLYPHS = 50_000  # in a file that is taught with one transcript: 25 pages of a book
TEACHING_CHARACTERS = 300_000  # in all the transcripts of one training: 150 pages

# The desk
PROJECT_PAGES = 5_000
PAGE_AREAS = 100  # to read or skip, on one page
LINE_CHARACTERS = 2_000  # a corrected line
SELECTED_GLYPHS = 50_000  # in one request
UNDO_STEPS = 1_000  # kept for a project

# The lab
LAB_LETTERS = 100
LAB_LETTER_PIXELS = 1_024
LAB_HIDDEN_NEURONS = 256
LAB_TRIALS = 10_000
LAB_ALPHABET_BYTES = 1 * MB
LAB_PAGE_SIZE = 500_000  # letters x pixels x hidden neurons, in a run on the server
LAB_PAGE_TEST_PIXELS = 20_000_000  # letters x pixels x trials, in a run on the server
LAB_SECONDS = 120  # a run on the server is stopped after this long
LAB_RUNS = 2  # runs at once in one worker
LAB_WAITING_RUNS = 60  # runs that wait their turn in one worker: two classes of students
