#include "results/import/unwrap/unwrap.h"

#include "results/base/error.h"
#include "results/import/unwrap/envelope.h"
#include "results/import/unwrap/prefix.h"

#define MEGABYTE ((size_t)1 << 20)
#define SNIFFED_BYTES ((size_t)16384)
/* The survey takes more than its least while a program's own output crowds out the log. */
#define SURVEY_LEAST_BYTES (MEGABYTE / 8)
#define SURVEY_MOST_BYTES (8 * MEGABYTE)
#define REVERSED_MOST_BYTES (1024 * MEGABYTE)
/* Docker's JSON can be the message of a log service's JSON or CSV. */
enum { MOST_ENVELOPES = 3, SURVEY_LEAST_STAMPS = 16 };

typedef struct {
    Lines *lines;
    Writers *writers;
    LineVisitor *visit;
    void *data;
    const char *refusal;
    guint64 refused_line;

    GString *origin, *messages[MOST_ENVELOPES];
    int depth;
    guint64 envelope;

    /* Lines are held until the survey is made, and all of them if the newest comes first. */
    GArray *held; /* LogLine; NULL once lines pass straight on */
    GStringChunk *held_text;
    size_t held_bytes, survey_at_bytes;
    Survey survey;

    GString *unpaired[TWIN_WITHIN_LINES]; /* the latest lines of a doubled file, with origins */
    guint next_unpaired;
} Unwrap;

/* Each line cancels one earlier copy, so a line that a program really repeats is kept as often. */
static bool is_twin(Unwrap *self, const LogLine *line) {
    GString **slot = &self->unpaired[self->next_unpaired];
    self->next_unpaired = (self->next_unpaired + 1) % TWIN_WITHIN_LINES;
    *slot = *slot ?: g_string_new(NULL);
    g_string_append(g_string_append_c(g_string_assign(*slot, line->origin), '\n'), line->text);
    for (GString **other = self->unpaired; other < self->unpaired + TWIN_WITHIN_LINES; other++) {
        if (other != slot && *other && g_string_equal(*other, *slot)) {
            g_string_truncate(*other, 0);
            g_string_truncate(*slot, 0);
            return true;
        }
    }
    return false;
}

static void pass_on(Unwrap *self, const LogLine *line) {
    if (self->refusal || (self->survey.is_doubled && is_twin(self, line)))
        return;
    guint writer = writers_find(self->writers, line, self->survey.mixes_births);
    self->refusal = self->visit(self->data, writer, line);
    self->refused_line = line->number;
}

/* The lines of one envelope keep their order, even where the envelopes are reversed. */
static void release_held(Unwrap *self) {
    g_autoptr(GArray) held = g_steal_pointer(&self->held);
    const LogLine *lines = (const LogLine *)(void *)held->data;
    for (guint end = held->len, first; end > 0; end = first) {
        first = self->survey.is_newest_first ? end - 1 : 0;
        while (first > 0 && lines[first - 1].envelope == lines[first].envelope)
            first--;
        for (guint i = first; i < end; i++)
            pass_on(self, &lines[i]);
    }
    g_string_chunk_clear(self->held_text);
}

static void make_survey(Unwrap *self) {
    self->survey = survey_lines((const LogLine *)(void *)self->held->data, self->held->len);
    bool is_sure =
        self->survey.stamped >= SURVEY_LEAST_STAMPS || self->held_bytes >= SURVEY_MOST_BYTES;
    self->survey_at_bytes = is_sure ? G_MAXSIZE : 4 * self->held_bytes;
    if (is_sure && !self->survey.is_newest_first)
        release_held(self);
}

static void hold(Unwrap *self, LogLine line) {
    line.origin = g_string_chunk_insert_const(self->held_text, line.origin);
    line.text = g_string_chunk_insert_len(self->held_text, line.text, (gssize)line.length);
    g_array_append_val(self->held, line);
    self->held_bytes += line.length + sizeof line;
    if (self->held_bytes >= self->survey_at_bytes) {
        make_survey(self);
    } else if (self->held_bytes > REVERSED_MOST_BYTES) {
        self->refusal = "the newest line comes first, and the limit for such a file is 1 GiB; "
                        "export it with the oldest first";
        self->refused_line = line.number;
    }
}

static bool take_message(void *data, const char *origin, const char *text);

static void take_line(Unwrap *self, char *text, size_t length) {
    gsize outer_length = self->origin->len;
    length = prefix_drop_colours(text, length);
    char *own = prefix_skip(text, self->origin);
    if (*own != '{' || own[1 + (own[1] == ' ')] != '"' || self->depth == MOST_ENVELOPES ||
        !envelope_read_json_line(own, take_message, self)) {
        self->envelope += self->depth == 0;
        LogLine line = {self->origin->str, own, length - (size_t)(own - text),
                        MAX(lines_number(self->lines), 1), self->envelope};
        if (self->held)
            hold(self, line);
        else
            pass_on(self, &line);
    }
    if (self->origin->len != outer_length)
        g_string_truncate(self->origin, outer_length);
}

static bool take_message(void *data, const char *origin, const char *text) {
    Unwrap *self = data;
    gsize outer_length = self->origin->len;
    envelope_add_origin(self->origin, origin);
    self->envelope += self->depth == 0;
    GString **copy = &self->messages[self->depth++];
    *copy = *copy ? g_string_assign(*copy, text) : g_string_new(text);
    for (char *line = (*copy)->str; *line;) {
        size_t length = strcspn(line, "\r\n");
        char *next = line + length + strspn(line + length, "\r\n");
        line[length] = '\0';
        take_line(self, line, length);
        line = next;
    }
    self->depth--;
    g_string_truncate(self->origin, outer_length);
    return !self->refusal;
}

static void read_all(Unwrap *self, GError **error) {
    size_t size;
    const char *start = lines_peek(self->lines, SNIFFED_BYTES, &size, error);
    if (!start)
        return;
    start += lines_mark_length(start);
    if (envelope_is_json_document(start)) {
        envelope_read_json_document(self->lines, take_message, self, error);
        return;
    }
    char separator = envelope_csv_separator(start);
    if (separator) {
        envelope_read_csv(self->lines, separator, take_message, self, error);
        return;
    }
    for (char *line; !self->refusal && (line = lines_next(self->lines, &size, error));)
        take_line(self, line, size);
}

static void unwrap_clear(Unwrap *self) {
    g_free(self->lines);
    g_string_free(self->origin, TRUE);
    g_string_chunk_free(self->held_text);
    for (size_t i = 0; i < MOST_ENVELOPES && self->messages[i]; i++)
        g_string_free(self->messages[i], TRUE);
    for (size_t i = 0; i < TWIN_WITHIN_LINES && self->unpaired[i]; i++)
        g_string_free(self->unpaired[i], TRUE);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Unwrap, unwrap_clear)

bool unwrap_file(const char *name, Source *source, Writers *writers, LineVisitor *visit, void *data,
                 GError **error) {
    g_auto(Unwrap) self = {lines_new(source),
                           writers,
                           visit,
                           data,
                           .origin = g_string_new(NULL),
                           .held = g_array_new(FALSE, FALSE, sizeof(LogLine)),
                           .held_text = g_string_chunk_new(SURVEY_LEAST_BYTES),
                           .survey_at_bytes = SURVEY_LEAST_BYTES};
    g_autoptr(GError) cause = NULL;
    read_all(&self, &cause);
    if (self.held && self.survey_at_bytes != G_MAXSIZE)
        make_survey(&self);
    if (self.held)
        release_held(&self);
    if (cause || self.refusal)
        g_set_error(error, RESULTS_ERROR, RESULTS_ERROR_FILE, "%s:%" G_GUINT64_FORMAT ": %s", name,
                    self.refusal ? self.refused_line : MAX(lines_number(self.lines), 1),
                    self.refusal ?: cause->message);
    return !cause && !self.refusal;
}
