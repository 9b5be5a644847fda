#include "harness/fleet/display.h"

#include "harness/base/command_line.h"
#include "harness/fleet/member.h"

void display_news(Progress *progress, const GPtrArray *members) {
    for (guint i = 0; i < members->len; i++) {
        Member *member = members->pdata[i];
        member_listen(member);
        for (guint n = 0; n < member->news->len; n++) {
            progress_hide(progress);
            command_message("%s", (const char *)member->news->pdata[n]);
        }
        g_ptr_array_set_size(member->news, 0);
    }
}

typedef struct {
    guint done, left;
    double left_s;
    bool is_queued;
} Tally;

static Tally count(const Member *member) {
    Tally tally = {.is_queued = member->remotes->len > 0};
    for (guint i = 0; i < member->remotes->len; i++) {
        const RemoteTask *remote = member->remotes->pdata[i];
        tally.done += remote->trials_done;
        tally.is_queued &= remote->waits_for != NULL;
        if (remote->ended)
            continue;
        tally.left += remote->trials_left;
        tally.left_s = MAX(tally.left_s, remote->left_s);
    }
    return tally;
}

static void describe(GString *text, const Member *member, const Tally *tally) {
    static const char *const STAGE_WORDS[] = {
        [STAGE_ADOPTING] = "starting", [STAGE_CHECKING] = "checking",  [STAGE_READY] = "ready",
        [STAGE_PLANNING] = "planning", [STAGE_MEASURING] = "starting", [STAGE_FINISHED] = "done",
        [STAGE_FAILED] = "failed"};
    g_string_append_printf(text, "%s%s ", text->len ? ", " : "", member->target->name);
    if (member->stage < STAGE_FINISHED && !tally->is_queued && tally->done + tally->left > 0)
        g_string_append_printf(text, "%u/%u", tally->done, tally->done + tally->left);
    else
        g_string_append(text, tally->is_queued ? "queued" : STAGE_WORDS[member->stage]);
}

/* The machines work side by side, so the time left is that of the slowest. */
void display_progress(Progress *progress, const GPtrArray *members) {
    g_autoptr(GString) text = g_string_new(NULL);
    progress->steps_done = progress->steps_left = 0;
    progress->estimate_left_s = 0;
    progress->estimate_done_s = progress_elapsed_s(progress);
    for (guint i = 0; i < members->len; i++) {
        Tally tally = count(members->pdata[i]);
        describe(text, members->pdata[i], &tally);
        progress->steps_done += tally.done;
        progress->steps_left += tally.left;
        progress->estimate_left_s = MAX(progress->estimate_left_s, tally.left_s);
    }
    if (progress->estimate_left_s > 0)
        progress_show(progress, text->str);
    else
        progress_show_waiting(progress, text->str);
}
