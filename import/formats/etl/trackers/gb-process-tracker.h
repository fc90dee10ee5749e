/* Processes and threads. While streaming they are known by the index of a lifetime (see gb-lifetimes.h);
 * settling gives each index its id in the store. */
#pragma once

#include "import/core/gb-scheduler.h"
#include "import/formats/etl/trackers/gb-etw-import.h"

#define GB_IDLE_ID 0
#define GB_SYSTEM_PROCESS_ID 4

typedef struct
{
  guint32 thread;
  guint32 process; /* GB_NO_ID if it is unknown */
  guint32 service_tag;
} GbOwner;

typedef struct
{
  guint32 pid;
  guint32 parent_pid; /* these two may be GB_NO_ID */
  guint32 session_id;
  const char *name;
  const char *command_line; /* may be NULL */
} GbProcessFacts;

GbProcessTracker *gb_process_tracker_new (GbEtwImport *etw);
void gb_process_tracker_free (GbProcessTracker *tracker);

void gb_process_tracker_add_process (GbProcessTracker *tracker, GbRecord *record);
/* @record gives only the opcode and the time. A provider's events are ignored once the kernel's have begun.
 */
void gb_process_tracker_describe_process (GbProcessTracker *tracker, const GbRecord *record,
                                          const GbProcessFacts *facts);
void gb_process_tracker_add_thread (GbProcessTracker *tracker, GbRecord *record);

/* GB_NO_ID for a @pid of GB_NO_ID. */
guint32 gb_process_tracker_process_at (GbProcessTracker *tracker, guint32 pid, gint64 time_ns);
guint32 gb_process_tracker_thread_at (GbProcessTracker *tracker, guint32 tid, gint64 time_ns);
/* Notes that an event showed thread @tid in process @pid, and returns that process. The thread belongs to it
 * unless a thread event says otherwise. */
guint32 gb_process_tracker_link_thread (GbProcessTracker *tracker, guint32 pid, guint32 tid, gint64 time_ns);
/* Whether @process, which may be GB_NO_ID, is one whose end has been seen. */
gboolean gb_process_tracker_has_ended (const GbProcessTracker *tracker, guint32 process);
/* The service tag of @thread if an event has changed it, else GB_NO_ID. */
guint32 gb_process_tracker_get_changed_tag (const GbProcessTracker *tracker, guint32 thread);

void gb_process_tracker_settle (GbProcessTracker *tracker);
guint32 gb_process_tracker_stored_process (const GbProcessTracker *tracker, guint32 process);
guint32 gb_process_tracker_stored_thread (const GbProcessTracker *tracker, guint32 thread);
/* After the samples are written. */
void gb_process_tracker_describe_threads (const GbProcessTracker *tracker, GbScheduler *scheduler);
/* The stored ids of @thread, which may be GB_NO_ID. */
GbOwner gb_process_tracker_get_owner (const GbProcessTracker *tracker, guint32 thread);
void gb_process_tracker_finish (GbProcessTracker *tracker);
