images: ["{{ app_image | default('https://quay.test/app') }}"]
