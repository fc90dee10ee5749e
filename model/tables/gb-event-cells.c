#include "model/tables/gb-event-cells.h"

#include "model/base/gb-hash.h"
#include "model/base/gb-id-map.h"
#include "model/base/gb-memory-cache.h"
#include "model/base/gb-text.h"
#include "model/table/gb-variant.h"

const GbColumn gb_event_kind = { .stored = "kind" };
const GbColumn gb_event_body = { .stored = "body" };

gint64
gb_text_cell (GbStrings *strings, const char *text)
{
  return gb_text_is_empty (text) ? GB_NULL : (gint64) gb_strings_intern (strings, text);
}

void
gb_event_cells_by_kind (GbBatch *batch, GbKindCellFunc func, gint64 *cells)
{
  const gint64 *kinds = gb_batch_get (batch, &gb_event_kind);
  g_auto (GbIdMap) first_rows = { 0 };

  for (guint32 i = 0; i < batch->n_rows; i++)
    {
      guint32 *first = gb_id_map_slot (&first_rows, kinds[i]);
      const GbKnownKind *kind =
        *first == 0 ? gb_events_get_kind (gb_trace_get_events (batch->trace), kinds[i]) : NULL;

      cells[i] = *first != 0    ? cells[*first - 1]
                 : kind != NULL ? func (kind, gb_trace_get_strings (batch->trace))
                                : GB_NULL;
      *first = *first != 0 ? *first : i + 1;
    }
}

/* NULL once the batch has failed. */
static const GbKnownKind *
read_event (GbBatch *batch, GbBodyReader *reader, gint64 kind, gint64 place, GbEventBody *body)
{
  return batch->error == NULL && gb_body_reader_read (reader, place, body, &batch->error)
           ? gb_events_get_kind (gb_trace_get_events (batch->trace), kind)
           : NULL;
}

/* Decoding is slow, and each pass would repeat it, so its results go to the memory cache. */
static guint64
make_cache_key (GbBatch *batch, guint64 purpose)
{
  const guint64 seed = gb_hash (&purpose, sizeof purpose, gb_trace_get_events (batch->trace)->cache_seed);

  return gb_hash (gb_batch_get (batch, &gb_event_body), batch->n_rows * sizeof (gint64), seed);
}

void
gb_event_cells_by_body (GbBatch *batch, GbBodyCellFunc func, gint64 *cells)
{
  const guint64 key = make_cache_key (batch, (guintptr) func);
  g_autoptr (GBytes) known = gb_memory_cache_find (key);

  if (known != NULL)
    {
      memcpy (cells, g_bytes_get_data (known, NULL), g_bytes_get_size (known));
      return;
    }

  const gint64 *kinds = gb_batch_get (batch, &gb_event_kind);
  const gint64 *places = gb_batch_get (batch, &gb_event_body);
  g_auto (GbBodyReader) reader = { gb_trace_get_store (batch->trace) };
  g_auto (GbDecodedEvent) event = { 0 };
  GbEventBody body;

  for (guint32 i = 0; i < batch->n_rows; i++)
    {
      const GbKnownKind *kind = read_event (batch, &reader, kinds[i], places[i], &body);

      cells[i] = kind != NULL ? func (batch->trace, kind, &body, &event) : GB_NULL;
    }
  known = g_bytes_new (cells, batch->n_rows * sizeof *cells);
  if (batch->error == NULL)
    gb_memory_cache_add (key, known, GB_CACHE_DATA);
}

GbVariant
gb_event_field_to_variant (const GbEventField *field)
{
  if (field->is_integer)
    return (GbVariant){ GB_VARIANT_INTEGER, field->kind == GB_EVENT_FIELD_HEX,
                        field->is_signed ? field->number : (GbInt128) (guint64) field->number,
                        .text = field->text };
  return (GbVariant){ field->text != NULL ? GB_VARIANT_TEXT : GB_VARIANT_REAL, .real = field->real,
                      field->text };
}

gint64
gb_field_cell (const GbTrace *trace, const GbVariant *value)
{
  GbStrings *strings = gb_trace_get_strings (trace);

  if (value->kind == GB_VARIANT_EMPTY)
    return GB_NULL;
  if (value->text == NULL)
    return value->kind == GB_VARIANT_REAL ? gb_variant_from_real (strings, value->real)
           : value->is_hex                ? gb_variant_from_hex (strings, (guint64) value->integer)
                                          : gb_variant_from_integer (strings, value->integer);

  g_autofree char *path = gb_events_translate_path (gb_trace_get_events (trace), value->text);

  return *value->text != '\0' ? gb_variant_from_text (strings, path != NULL ? path : value->text) : GB_NULL;
}

static gint64
make_variant (const GbTrace *trace, const GbEventField *field)
{
  const GbVariant value = gb_event_field_to_variant (field);

  return gb_field_cell (trace, &value);
}

/* Where each row's fields begin, and where the last one's end; then all the fields. */
static GBytes *
decode_batch (GbBatch *batch, const gint64 *places)
{
  const gint64 *kinds = gb_batch_get (batch, &gb_event_kind);
  GArray *cells = g_array_set_size (g_array_new (FALSE, FALSE, sizeof (gint64)), batch->n_rows + 1);
  g_auto (GbBodyReader) reader = { gb_trace_get_store (batch->trace) };
  g_auto (GbDecodedEvent) event = { 0 };
  GbEventBody body;

  for (guint32 i = 0; i < batch->n_rows; i++)
    {
      const GbKnownKind *kind = read_event (batch, &reader, kinds[i], places[i], &body);

      g_array_index (cells, gint64, i) = cells->len;
      if (kind == NULL)
        continue;
      gb_events_decode (gb_trace_get_events (batch->trace), kind, &body, FALSE, &event);
      for (guint field = 0; field < event.fields->len; field++)
        if (g_array_index (event.fields, GbEventField, field).depth == 0)
          g_array_append_vals (
            cells,
            (gint64[]){ make_variant (batch->trace, &g_array_index (event.fields, GbEventField, field)) }, 1);
    }
  g_array_index (cells, gint64, batch->n_rows) = cells->len;

  gsize size = cells->len * sizeof (gint64);

  return g_bytes_new_take (g_array_free (cells, FALSE), size);
}

void
gb_event_cells_of_field (GbBatch *batch, guint index, gint64 *cells)
{
  const gint64 *places = gb_batch_get (batch, &gb_event_body);
  /* The events are decoded once for all of their Field columns. */
  const guint64 key = make_cache_key (batch, 0);
  g_autoptr (GBytes) decoded = gb_memory_cache_find (key);

  if (decoded == NULL)
    {
      decoded = decode_batch (batch, places);
      if (batch->error == NULL)
        gb_memory_cache_add (key, decoded, GB_CACHE_DATA);
    }

  const gint64 *fields = g_bytes_get_data (decoded, NULL);

  for (guint32 i = 0; i < batch->n_rows; i++)
    cells[i] = fields[i] + index < fields[i + 1] ? fields[fields[i] + index] : GB_NULL;
}
