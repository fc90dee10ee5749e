/* Reads the wire format of Protocol Buffers from untrusted bytes.
 */
#pragma once

#include "import/core/gb-cursor.h"

typedef enum
{
  GB_PROTO_VARINT = 0,
  GB_PROTO_FIXED64 = 1,
  GB_PROTO_BYTES = 2,
  GB_PROTO_FIXED32 = 5,
} GbProtoWire;

/* Zeroed, it is absent. A field has a value or bytes, and the other is empty, whatever its schema says. */
typedef struct
{
  guint32 number;
  guint32 wire;
  guint64 value;
  const guint8 *data;
  gsize size;
} GbProtoField;

#define GB_PROTO_FOR_EACH(field, message)                                                                    \
  for (GbProtoField field = { 0 }, field##_rest = (message); gb_proto_next (&field##_rest, &(field));)

/* It fails at the end of the bytes. */
__attribute__ ((always_inline)) static inline gboolean
gb_proto_take_varint (GbProtoField *rest, guint64 *value)
{
  const gsize most = MIN (rest->size, 10);
  guint64 bits = 0;

  if (G_LIKELY (rest->size > 0 && *rest->data < 0x80))
    {
      *value = *rest->data++;
      rest->size--;
      return TRUE;
    }

  /* Up to eight bytes at once, with no branch for each: their top bits show the last, and are then squeezed
   * out. */
  const guint64 word = rest->size >= 8 ? gb_read_u64 (rest->data) : G_MAXUINT64;
  const guint64 lasts = ~word & 0x8080808080808080;

  if (G_LIKELY (lasts != 0))
    {
      const guint size = (guint) __builtin_ctzll (lasts) / 8 + 1;

      bits = word & (lasts ^ (lasts - 1));
      bits = (bits & 0x007f007f007f007f) | (bits & 0x7f007f007f007f00) >> 1;
      bits = (bits & 0x00003fff00003fff) | (bits & 0x3fff00003fff0000) >> 2;
      *value = (bits & 0x0fffffff) | (bits & 0x0fffffff00000000) >> 4;
      rest->data += size;
      rest->size -= size;
      return TRUE;
    }
  for (gsize i = 0; i < most; i++)
    {
      bits |= (guint64) (rest->data[i] & 0x7f) << 7 * i;
      if (rest->data[i] < 0x80)
        {
          rest->data += i + 1;
          rest->size -= i + 1;
          *value = bits;
          return TRUE;
        }
    }
  return FALSE;
}

/* Takes the next field of the message @rest. At a malformed one it fails, and @rest keeps its bytes. */
__attribute__ ((always_inline)) static inline gboolean
gb_proto_next (GbProtoField *rest, GbProtoField *field)
{
  GbProtoField at = *rest;
  guint64 tag;
  guint64 size = 0;

  if (!gb_proto_take_varint (&at, &tag) || tag < 8 || tag > G_MAXUINT32)
    return FALSE;
  *field = (GbProtoField){ tag >> 3, tag & 7 };
  if (field->wire == GB_PROTO_VARINT)
    {
      if (!gb_proto_take_varint (&at, &field->value))
        return FALSE;
    }
  else if (field->wire == GB_PROTO_BYTES)
    {
      if (!gb_proto_take_varint (&at, &size) || size > at.size)
        return FALSE;
      field->data = at.data;
      field->size = size;
    }
  else if (field->wire == GB_PROTO_FIXED64 && at.size >= (size = 8))
    field->value = gb_read_u64 (at.data);
  else if (field->wire == GB_PROTO_FIXED32 && at.size >= (size = 4))
    field->value = gb_read_u32 (at.data);
  else
    return FALSE;
  rest->data = at.data + size;
  rest->size = at.size - size;
  return TRUE;
}

static inline GbProtoField
gb_proto_wrap (const void *data, gsize size)
{
  return (GbProtoField){ 1, GB_PROTO_BYTES, 0, data, size };
}

/* Puts the last field of each number under @count in @fields, which start zeroed. */
static inline void
gb_proto_index (GbProtoField message, GbProtoField *fields, guint count)
{
  GB_PROTO_FOR_EACH (field, message)
    if (field.number < count)
      fields[field.number] = field;
}

/* Declares the array @name of a message's fields, up to the number @last. */
#define GB_PROTO_INDEX(name, last, message)                                                                  \
  GbProtoField name[(last) + 1] = { 0 };                                                                     \
  gb_proto_index (message, name, (last) + 1)

/* The first field of that number. */
__attribute__ ((always_inline)) static inline GbProtoField
gb_proto_find (GbProtoField message, guint32 number)
{
  GB_PROTO_FOR_EACH (field, message)
    if (field.number == number)
      return field;
  return (GbProtoField){ 0 };
}

/* Steps through the numbers of a repeated field, packed or not. */
typedef struct
{
  GbProtoField message;
  guint32 number;
  gboolean is_fixed64;
  GbProtoField packed;
} GbProtoList;

static inline gboolean
gb_proto_list_next (GbProtoList *list, guint64 *value)
{
  for (GbProtoField field;;)
    {
      if (!list->is_fixed64 && gb_proto_take_varint (&list->packed, value))
        return TRUE;
      if (list->is_fixed64 && list->packed.size >= 8)
        {
          *value = gb_read_u64 (list->packed.data);
          list->packed = gb_proto_wrap (list->packed.data + 8, list->packed.size - 8);
          return TRUE;
        }
      if (!gb_proto_next (&list->message, &field))
        return FALSE;
      list->packed = field.number == list->number ? field : (GbProtoField){ 0 };
      *value = field.value;
      if (field.number == list->number && field.wire != GB_PROTO_BYTES)
        return TRUE;
    }
}

static inline double
gb_proto_get_real (GbProtoField field)
{
  const guint32 low = (guint32) field.value;
  double wide;
  float narrow;

  memcpy (&wide, &field.value, sizeof wide);
  memcpy (&narrow, &low, sizeof narrow);
  return field.wire == GB_PROTO_FIXED32 ? narrow : wide;
}
