/* The events of Win32k about windows. */
#pragma once

#include "app/demo/gb-etl-providers.h"
#include "app/demo/gb-etl-resources.h"

void gb_write_focus_change (GbEtlSession *session, GbAuthor by, guint32 old_tid, guint32 new_tid);
/* Logged by the stalled thread when it responds again. */
void gb_write_ui_delay (GbEtlSession *session, GbAuthor by, gboolean is_input, guint32 length_ms,
                        const char *class_name);
/* What merging adds to describe a focus change, and a delay that is not of input. */
void gb_write_window_schemas (GbEtlSession *session, GbMoment at);
