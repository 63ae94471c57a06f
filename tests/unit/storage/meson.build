unit_tests += {
  'storage': files(
    'fixture.c',
    'memory_provider.c',
    'providers.c',
    's3_fixture.c',
    'test_aws_profile.c',
    'test_contract.c',
    'test_files.c',
    'test_hdfs.c',
    'test_locations.c',
    'test_new_provider.c',
    'test_page_cache.c',
    'test_s3_account.c',
    'test_s3_delegation.c',
    'test_s3_locations.c',
    'test_s3_policy.c',
    'test_s3_sign.c',
    'test_sigv4.c',
    'test_sync.c',
  ),
}

executable('storage_tool', 'storage_tool.c', dependencies: core, link_args: '-Wl,--wrap=EVP_md5')
