/* A kernel event names its class by a group number or, under a classic header, by a GUID. */
#pragma once

#include "model/base/gb-guid.h"

#define GB_GUID_BYTE(value, index) (guint8) ((guint64) (value) >> 8 * (index) &0xff)
/* A constant GbGuid, from its parts as they are written; @d is the last two. */
#define GB_GUID_INIT(a, b, c, d)                                                                             \
  {                                                                                                          \
    {                                                                                                        \
      GB_GUID_BYTE (a, 0), GB_GUID_BYTE (a, 1), GB_GUID_BYTE (a, 2), GB_GUID_BYTE (a, 3),                    \
        GB_GUID_BYTE (b, 0), GB_GUID_BYTE (b, 1), GB_GUID_BYTE (c, 0), GB_GUID_BYTE (c, 1),                  \
        GB_GUID_BYTE (d, 7), GB_GUID_BYTE (d, 6), GB_GUID_BYTE (d, 5), GB_GUID_BYTE (d, 4),                  \
        GB_GUID_BYTE (d, 3), GB_GUID_BYTE (d, 2), GB_GUID_BYTE (d, 1), GB_GUID_BYTE (d, 0)                   \
    }                                                                                                        \
  }

#define GB_KERNEL_PROVIDER_NAME "Windows Kernel"

typedef struct
{
  const char *name; /* NULL if the group is not known */
  GbGuid guid;      /* zero if it is not known */
} GbKernelClass;

const GbKernelClass *gb_kernel_class_get (guint group);
gboolean gb_kernel_class_find_group (const GbGuid *guid, guint16 *group);
