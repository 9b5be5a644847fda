/* These are the headers of a trial's CSV files. Workers use them too, so this needs only libc. */
#pragma once

#define PAUSES_HEADER "start_ns,end_ns,kind,thread,before_bytes,after_bytes,cause\n"
#define LATENCY_HEADER "low_ns,high_ns,count\n"

#define SPACE_COLUMNS(space)                                                                       \
    "," space "_before_bytes," space "_used_bytes," space "_committed_bytes," space "_max_bytes"
#define TRACE_HEADER                                                                               \
    "time_ns,event,rss_bytes" SPACE_COLUMNS("heap") SPACE_COLUMNS("young")                         \
        SPACE_COLUMNS("old") ",allocated_bytes,young_allocated_bytes,old_allocated_bytes,"         \
                             "promoted_bytes,since_minor_ns,"                                      \
                             "minors_per_major\n"
