#include "harness/plan/workers.h"

#include <string.h>

#include "harness/base/command_line.h"
#include "results/base/values.h"

#define WORKER_PREFIX "gcstress-worker-"
enum { PROTOCOL = 1, QUERY_TIMEOUT_S = 60 };

static const char *const worker_statuses[] = {"ok",      "oom",   "skipped", "refused",
                                              "invalid", "crash", "error",   NULL};

/* Asking */

static json_t *failure(const Process *process, const char *status, const char *what) {
    g_autofree char *tail = g_utf8_make_valid(process->err->str, (gssize)process->err->len);
    g_strstrip(tail);
    return answer_new(status, "the worker %s%s%s", what, *tail ? "; its stderr ends: " : "", tail);
}

static json_t *parse_last_line(const GString *output, json_error_t *fault) {
    gsize end = output->len;
    while (end > 0 && g_ascii_isspace(output->str[end - 1]))
        end--;
    const char *newline = memrchr(output->str, '\n', end);
    const char *line = newline ? newline + 1 : output->str;
    return json_loadb(line, (size_t)(output->str + end - line), 0, fault);
}

json_t *worker_answer(const Process *process, const char *verb, double timeout_s) {
    g_autofree char *what = NULL;
    if (process->end == PROCESS_TIMED_OUT) {
        what = g_strdup_printf("was stopped after %g s", timeout_s);
        return failure(process, "timeout", what);
    }
    if (process->end == PROCESS_SIGNALLED) {
        what = g_strdup_printf("died of signal %d (%s)", process->code, g_strsignal(process->code));
        return failure(process, "crash", what);
    }
    if (process->code != 0) {
        what = g_strdup_printf("exited with status %d", process->code);
        return failure(process, "crash", what);
    }
    json_error_t fault;
    g_autoptr(json_t) answer = parse_last_line(process->out, &fault);
    if (!json_is_object(answer)) {
        g_autofree char *why = g_utf8_make_valid(answer ? "it is an array" : fault.text, -1);
        what = g_strdup_printf("did not answer with a JSON object (%s)", why);
        return failure(process, "crash", what);
    }
    if (g_str_equal(verb, "describe"))
        json_object_set_new(answer, "status", json_string("ok"));
    if (!g_strv_contains(worker_statuses, member_text(answer, "status")))
        return failure(process, "crash", "answered with no known status");
    return g_steal_pointer(&answer);
}

GStrv worker_command(const Worker *worker, const char *verb, const GPtrArray *arguments) {
    g_autoptr(GStrvBuilder) command = g_strv_builder_new();
    g_strv_builder_add(command, worker->path);
    g_strv_builder_add(command, verb);
    for (guint i = 0; arguments && i < arguments->len; i++)
        g_strv_builder_add(command, arguments->pdata[i]);
    return g_strv_builder_end(command);
}

json_t *worker_ask(const Worker *worker, const char *verb, const GPtrArray *arguments,
                   double timeout_s, GError **error) {
    return worker_ask_with(worker, verb, arguments, timeout_s, &(ProcessOptions){0}, error);
}

json_t *worker_ask_with(const Worker *worker, const char *verb, const GPtrArray *arguments,
                        double timeout_s, const ProcessOptions *options, GError **error) {
    g_auto(GStrv) command = worker_command(worker, verb, arguments);
    g_auto(Process) process = {0};
    if (!process_run_with((const char *const *)command, timeout_s, options, &process, error))
        return NULL;
    return worker_answer(&process, verb, timeout_s);
}

const json_t *workers_query(Workers *workers, const Worker *worker, const char *verb,
                            const GPtrArray *arguments, GError **error) {
    g_autoptr(GString) question = g_string_new(member_text(worker->description, "runtime"));
    g_string_append_printf(question, "\n%s\n%s", member_text(worker->description, "build"), verb);
    for (guint i = 0; i < arguments->len; i++)
        g_string_append_printf(question, "\n%s", (char *)arguments->pdata[i]);
    json_t *answer = g_hash_table_lookup(workers->answers, question->str);
    if (answer)
        return answer;
    answer = worker_ask(worker, verb, arguments, QUERY_TIMEOUT_S, error);
    if (answer)
        g_hash_table_insert(workers->answers, g_strdup(question->str), answer);
    return answer;
}

/* Discovery */

const Offer *offer_find(const GPtrArray *offers, const char *name) {
    for (guint i = 0; i < offers->len; i++) {
        const Offer *offer = offers->pdata[i];
        if (g_str_equal(offer->name, name))
            return offer;
    }
    return NULL;
}

const char *offer_runtime(const Offer *collector) {
    const char *own = member_text(collector->description, "runtime");
    return *own ? own : member_text(collector->worker->description, "runtime");
}

json_t *worker_workload(const Worker *worker, const char *name) {
    const json_t *workloads = json_object_get(worker->description, "workloads");
    for (size_t i = 0; i < json_array_size(workloads); i++)
        if (g_str_equal(member_text(json_array_get(workloads, i), "name"), name))
            return json_array_get(workloads, i);
    return NULL;
}

const Worker *offer_worker(const Offer *collector, const char *workload) {
    for (guint i = 0; i < collector->alike->len; i++)
        if (worker_workload(collector->alike->pdata[i], workload))
            return collector->alike->pdata[i];
    return collector->worker;
}

static void add_offers(GPtrArray *offers, const Worker *worker, const char *key) {
    const json_t *described = json_object_get(worker->description, key);
    for (size_t i = 0; i < json_array_size(described); i++) {
        json_t *description = json_array_get(described, i);
        const char *name = member_text(description, "name");
        const Offer *offer = offer_find(offers, name);
        if (*name && !offer) {
            Offer first = {name, worker, description, g_ptr_array_new()};
            g_ptr_array_add(offers, g_memdup2(&first, sizeof first));
            offer = offers->pdata[offers->len - 1];
        }
        if (offer && json_equal(offer->description, description))
            g_ptr_array_add(offer->alike, (gpointer)worker);
    }
}

static void offer_free(gpointer data) {
    g_ptr_array_unref(((Offer *)data)->alike);
    g_free(data);
}

static void worker_free(gpointer data) {
    Worker *worker = data;
    g_free(worker->path);
    json_decref(worker->description);
    g_free(worker);
}

static void add_worker(Workers *workers, const char *path) {
    g_autoptr(GError) error = NULL;
    Worker *worker = g_new0(Worker, 1);
    worker->path = g_strdup(path);
    worker->description = worker_ask(worker, "describe", NULL, QUERY_TIMEOUT_S, &error);
    const char *problem = NULL;
    if (error)
        problem = error->message;
    else if (!answer_is(worker->description, "ok"))
        problem = member_text(worker->description, "reason");
    else if (member_count(worker->description, "protocol") != PROTOCOL)
        problem = "it speaks another version of the protocol";
    if (problem) {
        command_message("leaving out %s: %s", path, problem);
        worker_free(worker);
        return;
    }
    g_ptr_array_add(workers->workers, worker);
    add_offers(workers->collectors, worker, "collectors");
    add_offers(workers->workloads, worker, "workloads");
    json_t *command = json_object_get(worker->description, "command");
    if (command && !workers->command)
        workers->command = g_memdup2(&(Offer){"command", worker, command, NULL}, sizeof(Offer));
}

static int compare_paths(gconstpointer a, gconstpointer b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

static void search_folder(Workers *workers, const char *folder) {
    g_autoptr(GDir) dir = g_dir_open(folder, 0, NULL);
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    for (const char *name; dir && (name = g_dir_read_name(dir));)
        if (g_str_has_prefix(name, WORKER_PREFIX))
            g_ptr_array_add(paths, g_build_filename(folder, name, NULL));
    g_ptr_array_sort(paths, compare_paths);
    for (guint i = 0; i < paths->len; i++)
        if (g_file_test(paths->pdata[i], G_FILE_TEST_IS_EXECUTABLE))
            add_worker(workers, paths->pdata[i]);
}

Workers *workers_discover(GError **error) {
    g_autofree char *driver = g_file_read_link("/proc/self/exe", error);
    if (!driver)
        return NULL;
    g_autoptr(Workers) workers = g_new0(Workers, 1);
    workers->workers = g_ptr_array_new_with_free_func(worker_free);
    workers->collectors = g_ptr_array_new_with_free_func(offer_free);
    workers->workloads = g_ptr_array_new_with_free_func(offer_free);
    workers->answers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, answer_free);

    const char *search_path = g_getenv("GCSTRESS_WORKER_PATH");
    g_auto(GStrv) folders = g_strsplit(search_path ? search_path : "", ":", -1);
    for (char **folder = folders; *folder; folder++)
        search_folder(workers, *folder);
    g_autofree char *beside = g_path_get_dirname(driver);
    const char *own = workers->folder = g_build_filename(beside, "workers", NULL);
    search_folder(workers, own);
    if (workers->collectors->len > 0 && workers->workloads->len > 0)
        return g_steal_pointer(&workers);
    g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_NOENT,
                "no workers in %s (run make, or name their folder in GCSTRESS_WORKER_PATH)", own);
    return NULL;
}

void workers_free(Workers *workers) {
    g_ptr_array_unref(workers->collectors);
    g_ptr_array_unref(workers->workloads);
    g_ptr_array_unref(workers->workers);
    g_hash_table_unref(workers->answers);
    g_free(workers->command);
    g_free(workers->folder);
    g_free(workers);
}
