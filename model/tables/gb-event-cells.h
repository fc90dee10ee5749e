/* The cells that come from events' kinds and bodies. */
#pragma once

#include "model/table/gb-batch.h"
#include "model/table/gb-variant.h"
#include "model/trace/gb-events.h"

extern const GbColumn gb_event_kind;
extern const GbColumn gb_event_body;

typedef gint64 (*GbKindCellFunc) (const GbKnownKind *kind, GbStrings *strings);
void gb_event_cells_by_kind (GbBatch *batch, GbKindCellFunc func, gint64 *cells);

/* @event is the function's to decode into. */
typedef gint64 (*GbBodyCellFunc) (GbTrace *trace, const GbKnownKind *kind, const GbEventBody *body,
                                  GbDecodedEvent *event);
void gb_event_cells_by_body (GbBatch *batch, GbBodyCellFunc func, gint64 *cells);

/* Variants. @index counts the outermost fields from 0. */
void gb_event_cells_of_field (GbBatch *batch, guint index, gint64 *cells);

/* An integer keeps the text that names it. */
GbVariant gb_event_field_to_variant (const GbEventField *field);
/* A variant's cell, in which a text wins over a number, and a path has its drive letter. */
gint64 gb_field_cell (const GbTrace *trace, const GbVariant *value);

/* Empty for no text. */
gint64 gb_text_cell (GbStrings *strings, const char *text);
