---
# What goes with each minor release, oldest first: a containerd that containerd's RELEASES.md lists for it,
# and the tags of the images that its kubeadm asks for. A row, once released, keeps its minor releases.
kubernetes_releases:
  "1.33": {containerd: 2.1.9, pause: "3.10", etcd: 3.5.24-0, coredns: v1.12.0}
  "1.34": {containerd: 2.1.9, pause: 3.10.1, etcd: 3.6.5-0, coredns: v1.12.1}
  "1.35": {containerd: 2.2.7, pause: 3.10.1, etcd: 3.6.6-0, coredns: v1.13.1}
  "1.36": {containerd: 2.3.4, pause: 3.10.2, etcd: 3.6.8-0, coredns: v1.14.2}
  "1.37": {containerd: 2.3.4, pause: 3.10.2, etcd: 3.7.0-0, coredns: v1.14.6}

# The row of kubernetes_version. A release outside the table takes the nearest.
kubernetes_release: "{{ kubernetes_releases[kubernetes_releases | select('version', kubernetes_minor, '<=') | list | last | default(kubernetes_releases | first)] }}"
kubernetes_minor: "{{ kubernetes_version | string | regex_search('[0-9]+[.][0-9]+') | default('0.0', true) }}"
# This role refuses any other, so the others need not complain of it too.
kubernetes_version_is_whole: >-
  {{ kubernetes_version | string is match('[0-9]+[.][0-9]+[.][0-9]+([-+][0-9A-Za-z.+-]+)?\Z') }}

kubernetes_pinned_versions: "{{ kubernetes_pinned_checksums | map('regex_replace', '-[^-]+$', '') | unique | list }}"
# A version with no pin gets these, so that only this role's check fails, and not each download as well.
kubernetes_empty_checksums:
  {kubeadm: "", kubectl: "", kubelet: "", kube-apiserver: "", kube-controller-manager: "", kube-proxy: "", kube-scheduler: ""}
# Oldest first. Projects name these versions, so none is ever removed.
kubernetes_pinned_checksums:
  1.33.13-amd64:
    kubeadm: sha256:0d7ba3cb4d8913305d0de966bdd9964f76942bc0274055eb7cb21f67bde4b2b9
    kubectl: sha256:316d712726d857c20744c57cb36aa47cfc79bc0af7e82cebf3780244b654c073
    kubelet: sha256:0415ef7778646172f7aad830cbe09a7d903461eef9e15cd34193b85d95dfff0d
    kube-apiserver: sha256:734d5d7ca2ad533cff1f705ea44a4b29bf0a515e467ff0678884db10e2461580
    kube-controller-manager: sha256:99a6d7cd64a8ad58fea91cbda78ed2051f64c984b82e81e9fdea50a09b63c23c
    kube-proxy: sha256:2253fdb7715d58cf8d27c0a526bece9d3a2db3fce39471db212f5de136575e44
    kube-scheduler: sha256:9137677bc5459cb7c39edd13b8eaf9c94b6534934f3636985633b691dc482ded
  1.33.13-arm64:
    kubeadm: sha256:8b50c20ebe4600ee65bed74192c2595e89cd9b48e1f5e6e51cd8710d0b07902f
    kubectl: sha256:9fe8aadd5aab9421978c7ac95de6fad304a3c4c0ce9dbf4127579779e0699080
    kubelet: sha256:db573f065eb9f9153b60270b209ea7992b79849ecac4387dbda88401fb2ed0ff
    kube-apiserver: sha256:b879d2bbc059bf71da428ad386582bb95e11b1d3a43b6d9451376ddc89e03735
    kube-controller-manager: sha256:31238044e9ddad1e83af405eee7a22ba514f62863192a338854e15026a605214
    kube-proxy: sha256:3ddae5187df21ca988b3dabc5c21248f8e769f930bd262618c63a0a327a8de74
    kube-scheduler: sha256:bb6c1d2a563761c04b38968011d44da1818073e7c1538d215e1d0cccccff8e93
  1.34.10-amd64:
    kubeadm: sha256:7a75c473f72166d3081ed35e627328f3d4ce960d6beff983cb6384a3dc675bf4
    kubectl: sha256:95bd70842bd11a524d24acd5b68726899e3488e153e45e2b4ae846545beda050
    kubelet: sha256:59669fd1233989fda877aa8a785bd56d4c73e739afcd90596c62e0172af2738c
    kube-apiserver: sha256:daef57d947b3f9cf3058e7c9635339ee4a54de7ff2c7d94e0c5721280e088396
    kube-controller-manager: sha256:2096d333229562714e9ea683eeb745d36b49e0d48d871a8f64892bf349c9294b
    kube-proxy: sha256:a57b516767aea789d50786916aadae7988061a48d8691cb76a512bc9f6016521
    kube-scheduler: sha256:bbb86cdc7c0999d1cf6e1bd5fec539b0c80e594ce1b726b98b453f1b825f4d32
  1.34.10-arm64:
    kubeadm: sha256:550f1d6d7e73b91cc77d10f89a94e745d800e49b4b7fc509c1a670ffc6401b1b
    kubectl: sha256:52d3aeefea32fdfa3671ccd636be5da463ddfd0a2fc09d7bcbaedcff4c76cad5
    kubelet: sha256:8f9305c7c639056e9544af4d360119af03c43cec470b2fb28ddaca26525b2564
    kube-apiserver: sha256:23a8e7df99269347c2006a99de4f426fad36f290dcfb70de9ebc25e43d5b6cb5
    kube-controller-manager: sha256:a5439a457c8115e75b4747da90e793ca6d209faf20db04ca273ae1763caec5a1
    kube-proxy: sha256:86dbc6663e3b5ee3baad5110042272a0c05bc5e1c98c5001998f50ed448d863e
    kube-scheduler: sha256:9b18db732f4a7eae3c488fb321f7c848a356e6a7ebd3b2dca1d236fe2788584e
  1.34.11-amd64:
    kubeadm: sha256:bd3cbe40aff6c7b3b939243ebd80dbd7da207c0e594cfdd434295bf553ea7351
    kubectl: sha256:8efbb9435132a190920eb65a47a8c1ecf755ad85ab57a600c9bedbab460bb7a8
    kubelet: sha256:4777a226b2ba3c1d656254bcf3f7ad471bf210042f361094216e51ab4fa9b4b6
    kube-apiserver: sha256:7ef8286b3cda61c781bb7c529830f09be35481663311cba1b4eaa7255f183de1
    kube-controller-manager: sha256:4bb1578f5fe0e7347dfb6e5cac29eae6a49fcf0fc015b1db6c89a6c068fdd097
    kube-proxy: sha256:4ab5c9a0bd0a2ee9d224136ca2aa620a9fa8c45c9528ac14dc3dc28afcc1ecda
    kube-scheduler: sha256:b92865270df535e0daacb43f262eaf42cd6ce537b304e1c125fbad6fc9a384bb
  1.34.11-arm64:
    kubeadm: sha256:1365b20b698151f432eb8f5a8ca53f0200e85af32392d31f40ffa901a73b694c
    kubectl: sha256:5b045a4712674c88a56fd98eef4285689738b7fbe8735e1b9ee3509521af5cb4
    kubelet: sha256:f12879879481e9af46317c2c82a6dba7d59df78ed095e44e0399643df1c4c8ba
    kube-apiserver: sha256:f8be77379572d57f7540ebabd2d86ab20323cc8c82a016ed913768c94d20bb16
    kube-controller-manager: sha256:52736d3c5f2fe0f4757f05c519ca2835bdd6b2d546f22e1eacc72360d98b593c
    kube-proxy: sha256:f0fd509d2e3fda79659e1d04741fdfe7dd95880b26bec2f511123d4fb41aed74
    kube-scheduler: sha256:1c0f56871a382b8b2bb03dd5619d9be3f38420510d00ed19672ba7d54ce90e7f
  1.35.11-amd64:
    kubeadm: sha256:7071b814f9badee75b99482fbd75e6c79aa06a9a3013339660337a490eb4b98e
    kubectl: sha256:eeddea383a302f9a633a292af1d886054c7cf152fb407f827f12bfe286dc46d6
    kubelet: sha256:17f0007724a6c3b1866a66483dd4e8f7e60199601ff346c7b0ce3923d1aaf4a2
    kube-apiserver: sha256:3998b421beaab9cba4ab8146f9e761ac371a76d974a0aa6334aaac1fe0b9957e
    kube-controller-manager: sha256:0874e38ed7d21d1fc4fabf9d8cad02f34ebf0481dc58e189a0f7b201efe9e7b8
    kube-proxy: sha256:4304c6665a19b2c40ef3187e8f6627511ed2f4ef4e2d2d57bf0860566070c1f5
    kube-scheduler: sha256:93415ee8def0f0f82d4afa34f1429b143fe4e7429c5f14ffe9bd9e845ca6e2fd
  1.35.11-arm64:
    kubeadm: sha256:8fc928f51a4433fda7d9e6e49e35efd3cf1dfd1777620590a30e99c5bd2657e1
    kubectl: sha256:e69973a0b8c23412f2f6bba6a91b98579a1787c4d731fb4cb5987ba273763318
    kubelet: sha256:542f14c7ffcf10a149dba1e1b3b40ca8b3774c8016025aa55a89ba9868bc1710
    kube-apiserver: sha256:c4359ac5cf19bbe20470f39f598a2677bcf2cd3317f6ce2ef4c6497b7dae16a8
    kube-controller-manager: sha256:f8e584f22cc253c74ed578cd7c87b38182c80c320f9b9026f8f5dff7f37f0e57
    kube-proxy: sha256:5fe4fb004102a54089e1371682299988cff8ca391a0e04626e8d57c454544a99
    kube-scheduler: sha256:b83308a70cbfdd814585c9c3017a6fae238420518935fbf3abf5090e55372513
  1.36.7-amd64:
    kubeadm: sha256:ebecea5fe2db2efc6ccd17f590d158bad5d4e81d597e0f04542f6c43b72b624e
    kubectl: sha256:b08f96b43904747897fe569b3c51056b00ddfc67847f6db1bf9fe0c9583a2d26
    kubelet: sha256:549ae8c93ab608130176f109015757602c409e84e86dc40c1ef3c13a8f29b97f
    kube-apiserver: sha256:06215bae73a56948bc8d71c2b63149d417167c07d686beae23c9c6957ba3e8a5
    kube-controller-manager: sha256:e959c5825255c4d29464c4991275cce067cbc3ac5b31da1360294f1b6f6a21f7
    kube-proxy: sha256:f911b900ae5ebbd98d4a52fe1141ee35c8b3f011dcb7a2e630d816707ccc7c23
    kube-scheduler: sha256:9eb9af7c4cd2dbc1f90266655967f52913dd428a2d2abd7a2ba74f86f6c61f28
  1.36.7-arm64:
    kubeadm: sha256:f296bc9525d81eb25d083bff47063594fc0263aed59b3c07857ff52b150de287
    kubectl: sha256:4e83edb4cc75beae9dc7cfb42be71899d5397a7b6a2384fbe1ae163d4f544aaf
    kubelet: sha256:31a34f49418719762fe24fc66232b5b6aeee5d13c8352735ab68b0d20e567bcc
    kube-apiserver: sha256:d9ed603b046c3c14435f5c4b924f1fc9b1e141ec6fc695a182e8a117d7bd50b2
    kube-controller-manager: sha256:817f0b731c751063cc67fb141db3d35278c5f45703e96a0ce082df5f169975d5
    kube-proxy: sha256:ff4c11fc44e32d555dafe21466a7c038ae766bcb0347580ecfcd39392164c924
    kube-scheduler: sha256:e00fb41c61545107cdb9de02cf5152f65825010b4938005396e3dc9338c65e41
  1.37.3-amd64:
    kubeadm: sha256:7c3088f320de24b5bbf14998b2e4c6f04bf723e6346d923c843a671c3eae8e44
    kubectl: sha256:9a1b55af2795b25dd288dbef62387db9b5530087ab918d28c6ad067f2e3cb07c
    kubelet: sha256:2e70bce3577027e4c841a960cf357f6225995deb7e00a3b1a411723a820f36ae
    kube-apiserver: sha256:2c834e8bdf2c75ecdf8688634da436eddd972a8222358189171f927ed3356fd9
    kube-controller-manager: sha256:8d42590658ec7bb39636429238207df0c6e2afeb034a49d70d068cc5d59fe507
    kube-proxy: sha256:d7b43ad09a18b5e32c92b804a33a3775d865bda1f09a8a2a56aee47844fcc1c7
    kube-scheduler: sha256:8f6b624aa497fb86a9bd5b73a5bba3a14f8554b5cbd606cca1433edbd7a07b25
  1.37.3-arm64:
    kubeadm: sha256:84c049c6cdb31ad66b4cecd4fbbd3a1ec188b866150341b6ad18da563b1db6da
    kubectl: sha256:da160b41491cc5c5e575d78bb665810fb900f70fad666d834094b24ec56d304f
    kubelet: sha256:6cee0b602c761034f9327b448bef5ce9e1312d3960b8c9c95bf049d58a14f016
    kube-apiserver: sha256:b7930e7ef9786181a296bf198315b48615d26b1fab04a416fb2bbbae5f293fcb
    kube-controller-manager: sha256:cd0c555ef02a54db6ae505a70b8771eb96c2603eef180558ae29bd78411fd3ea
    kube-proxy: sha256:6b711438eb11fe10c797a748254d487da0e809304bfceb5616e219014e2d00b5
    kube-scheduler: sha256:335c0ae4ac7a25ecf48f2b41e89ab36541b74fe32f61d1415189101f019ae55e
