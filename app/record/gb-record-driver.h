/* How the agent works one of the system's recorders. */
#pragma once

#include "app/record/gb-record-channel.h"
#include "app/record/gb-record-order.h"

typedef struct
{
  /* Returns its state, which the others take. After a failure, nothing is running or changed. */
  gpointer (*start) (GbRecordOrder *order, GbChannel *channel, GError **error);
  void (*mark) (gpointer state, gint64 time_us, const char *text);
  gboolean (*is_running) (gpointer state); /* may be NULL */
  /* Sends GB_MESSAGE_SAVED if it saved anything, which it may have done even if it fails. */
  gboolean (*stop) (gpointer state, GError **error);
  void (*free) (gpointer state);
  /* How much more of the disk it would take to save the recording now. */
  guint64 (*estimate_saving) (const GbRecordOrder *order);
} GbRecordDriver;

extern const GbRecordDriver gb_wpr_driver;
extern const GbRecordDriver gb_perf_driver;

/* 0 if there is no such file. */
guint64 gb_record_measure_file (const char *path);
/* The free bytes of its disk; G_MAXUINT64 if that is not known. */
guint64 gb_record_measure_free (const char *folder);
/* The lines that a tool printed, without the empty ones and without indentation. */
char *gb_record_tidy_output (const char *output);
