/* The events of a trace, held in memory with their schemas. */
#pragma once

#include "app/demo/gb-etl-providers.h"
#include "import/events/gb-schemas.h"
#include "import/formats/etl/trackers/gb-event-record.h"
#include "tests/support/gb-fixture.h"

#define PROVIDER "11111111-2222-3333-4444-555555555555"
#define EVENT(...) (&(const GbProviderEvent){ PROVIDER, __VA_ARGS__ })
#define FIELDS(...) ((const GbWriterField[]){ __VA_ARGS__, { NULL } })

typedef struct
{
  GbRecord record;
  GbEventRecord event;
  gboolean is_whole;
} GbLoggedEvent;

typedef struct
{
  GPtrArray *events; /* GbLoggedEvent */
  GbSchemas *schemas;
  GbEventDecoder *decoder;
  GbDecodedEvent decoded;

  /* For a test that writes its own trace. */
  GbEtlWriter *writer;
  GbEtlSession *session;
} GbEventLog;

GbEventLog *gb_event_log_new (void);
void gb_event_log_free (GbEventLog *log);
/* Adds the events of the file, and the schemas in it. */
void gb_event_log_read (GbEventLog *log, const char *path);
/* The same for what was written to the session. The trace's header is left out. */
void gb_event_log_read_session (GbEventLog *log);
/* Leaves only the built-in ones. */
void gb_event_log_forget_schemas (GbEventLog *log);
/* Writes @text to a file of this name first. */
void gb_event_log_add_manifest (GbEventLog *log, const char *name, const char *text);

const GbLoggedEvent *gb_event_log_get (const GbEventLog *log, guint index);
/* Into log->decoded, with the message. */
const GbEventSchema *gb_event_log_decode (GbEventLog *log, guint index);
/* "event name: a=1; b=[2, 3]", and then " (more)", " (misfit)" or " (no schema)" unless it fits. */
char *gb_event_log_describe (GbEventLog *log, guint index);

/* What must hold whatever the schema and the payload were. */
void gb_event_assert_well_formed (const GbDecodedEvent *event);

#define assert_event(log, index, expected) assert_text (gb_event_log_describe (log, index), expected)

G_DEFINE_AUTOPTR_CLEANUP_FUNC (GbEventLog, gb_event_log_free)
