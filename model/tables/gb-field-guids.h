/* WPA's columns Field 1 to Field 33. */
#pragma once

/* clang-format off */
#define GB_FOR_EACH_FIELD(X) \
  X (1, "0c5cf8cd-9b9e-5798-1a5d-09d429f7fa3c") \
  X (2, "71badd11-26e5-56bc-44ec-12f4cc6a8f3e") \
  X (3, "411dba2d-5d6e-5272-8287-636d0841768c") \
  X (4, "048f5050-1f17-59b3-fa22-4b0781ee630b") \
  X (5, "94e48f22-d499-5227-bb04-be011b4159b0") \
  X (6, "c1054028-424a-59ba-e760-6d30abbd69c5") \
  X (7, "5cbc4b58-2de1-5449-55b2-4651d4edf90a") \
  X (8, "fc01e6c9-a43b-51a1-fd2e-112ba48aff65") \
  X (9, "e3dcf300-46e2-5c43-ef4b-2c3db489ec25") \
  X (10, "87c21ddb-4b29-58e3-5ddc-f114c5ca209a") \
  X (11, "65f8fe42-ad02-5016-3521-f93329c76227") \
  X (12, "03d48fd3-0fe4-57f5-a477-49beb0d70a1f") \
  X (13, "998f8e2d-0f5a-5a54-0133-226e2de62c0b") \
  X (14, "bb772c34-9600-5bf7-3f54-e6080f8a0611") \
  X (15, "1479add7-3dcb-580b-f1e9-87d5186ced61") \
  X (16, "23f4d26d-f02e-592e-f16b-2980410ed2b2") \
  X (17, "40dce5c1-dea9-5dbc-ab35-c942b2d0bc12") \
  X (18, "dab0dfee-6f35-5deb-6df3-0ea67c831edb") \
  X (19, "213da6f4-f8e3-5177-4d42-fef0d1e6b0cb") \
  X (20, "d14459a6-d8e9-5de7-3bca-ab658234e784") \
  X (21, "24d8ee5e-37d8-571b-a820-350e442abe6d") \
  X (22, "7aa0e585-9480-5032-2fb3-c4fdad8ed100") \
  X (23, "cd98d7dd-4336-53c0-600c-ee3c469698ce") \
  X (24, "db99d24f-59c7-56cf-0734-a8f7f592ea4a") \
  X (25, "b864ad7f-3ed9-55d4-a159-60cb9df0ab4b") \
  X (26, "6b9c053a-8ef9-5f1c-474b-d2842bc953bc") \
  X (27, "3f2879b6-445e-56a9-5014-eba8acae2689") \
  X (28, "8ef7b298-825f-5633-eac1-fdef22992ba3") \
  X (29, "38cab6fb-a56b-5ced-5572-b646ef314d75") \
  X (30, "f38da267-5d37-5386-6ec4-36fd9a54c511") \
  X (31, "4f5815e2-c2ad-5c2a-acba-59fb35efd0ee") \
  X (32, "9082489b-ea82-56f3-2a3e-0ac9d9382fee") \
  X (33, "3c287902-5328-564e-238a-f64e08b7370c")
/* clang-format on */
