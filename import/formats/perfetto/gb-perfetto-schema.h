/* The names and types of the fields in Perfetto's messages, from fields.txt, and the showing of any message.
 */
#pragma once

#include "import/events/gb-event-fields.h"
#include "import/formats/perfetto/gb-proto.h"

typedef struct GbProtoType GbProtoType;

typedef struct
{
  const char *name; /* NULL for a number that is not used */
  char letter;      /* as fields.txt lists them; 0 if it has a type */
  const GbProtoType *type;
} GbProtoMember;

/* A message or an enum. */
struct GbProtoType
{
  GbProtoMember *members; /* by number */
  guint n_members;
};

/* It lives for ever, and @name must be in fields.txt. */
const GbProtoType *gb_proto_type_find (const char *name);

/* Never NULL. @type may be. */
static inline const GbProtoMember *
gb_proto_type_get_member (const GbProtoType *type, guint64 number)
{
  static const GbProtoMember unknown = { 0 };

  return type != NULL && number < type->n_members ? &type->members[number] : &unknown;
}

/* Where values go: to the fields of an event, or else to a text of the form "a=1, b.c=x". */
typedef struct
{
  GbEventFields *fields;
  GString *text;
} GbProtoSink;

void gb_proto_sink_add (GbProtoSink sink, const char *name, const GbProtoMember *member, GbProtoField field);
/* A field that @type lacks is named by its number. @prefix may be NULL. */
void gb_proto_sink_add_all (GbProtoSink sink, const char *prefix, const GbProtoType *type,
                            GbProtoField message);
/* Gives @fields the values that gb_proto_sink_add_all() would, without their names. Returns a hash of what
 * decides those names and their types, or 0 if the values have a say too: then @fields is of no use. */
guint64 gb_proto_list_values (GbEventFields *fields, const GbProtoType *type, const GbProtoField *message);
/* As valid UTF-8, up to a zero. */
void gb_proto_append_text (GString *out, GbProtoField text);
