rolec_online_only: [Get the release, package]
rolec_reachable_urls: [http://depot.test]
rolec_images: [busybox]
app_image: quay.test/team/app:1
