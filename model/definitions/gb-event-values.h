/* Reads the values that a definition wants from one event after another. Each thread has a reader of its own.
 */
#pragma once

#include "model/definitions/gb-definition.h"
#include "model/trace/gb-events.h"

/* What a definition wants of the events of one kind. */
typedef struct
{
  const GbKnownKind *known;
  const char *table; /* of the store; interned */
  guint64 selectors; /* a bit for each that names the kind */
  gint32 *places;    /* by a field's number, its place in the schema; -1 if it has none */
  guint n_wanted;    /* the places are below it */
} GbKindBinding;

guint64 gb_definition_match (const GbDefinition *definition, const GbKnownKind *known);
gint32 gb_field_name_find (const GbFieldName *field, const GbEventSchema *schema);
void gb_kind_binding_init (GbKindBinding *binding, const GbDefinition *definition, const GbKnownKind *known);

typedef struct GbValueReader GbValueReader;

/* @stored has the cells of a chunk of events, by GbEventPart. It is borrowed. */
GbValueReader *gb_value_reader_new (const GbDefinition *definition, GbTrace *trace, gint64 *const *stored);
void gb_value_reader_free (GbValueReader *reader);

gboolean gb_value_reader_move_to (GbValueReader *reader, const GbKindBinding *binding, guint32 row,
                                  GError **error);
/* Writes the event's values for @list at @place of @arrays. If it meets no selector's conditions, it returns
 * FALSE and writes an empty time alone. */
gboolean gb_value_reader_read (GbValueReader *reader, const GbEventList *list, gint64 *const *arrays,
                               gsize place);
